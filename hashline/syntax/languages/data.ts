import type { Definition } from "./definition.ts";

/** YAML. */
export const YAML: Definition = {
  name: "yaml",
  aliases: ["yml"],
  extensions: [".yaml", ".yml"],
  hasNoGrammar: true,
  isData: true,
  reader: () => import("../readers/yaml.ts"),
};

/** TOML. */
export const TOML: Definition = {
  name: "toml",
  extensions: [".toml", "cargo.lock", "poetry.lock", "uv.lock", "pipfile"],
  hasNoGrammar: true,
  isData: true,
  reader: () => import("../readers/toml.ts"),
};

/** A Jupyter notebook, as the JSON that it is saved in. The code in its cells is not read. */
export const NOTEBOOK: Definition = {
  name: "notebook",
  extensions: [".ipynb"],
  hasNoGrammar: true,
  isData: true,
  reader: () => import("../readers/json.ts"),
};
