# Each row can be configured or disabled by its id in a profile's own cordis.patch.yml.
- insert:
    - id: handtools
      name: dsh-handtools
    - id: md-fix-tables
      name: dsh-handtools/plugin/tables
    - id: hashline
      name: dsh-handtools/plugin/hashline
    - id: git-tools
      name: dsh-handtools/plugin/git
