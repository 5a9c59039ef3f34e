/**
 * Everything that the browser half says, in English and Simplified Chinese.
 *
 * `{0}`, `{1}` and `{2}` stand for values; `{s}` and `{es}` vanish when the first value is 1. In
 * the settings, a second line is the hint under the label.
 *
 * @module
 */

/** By key. Keys that are a tool's name, a value's kind or an option's key are looked up by it. */
export const MESSAGES = {
  // Titles
  read: ["Read", "读取"],
  edit: ["Edit", "编辑"],
  write: ["Write", "写入"],
  undo_last_edit: ["Undo", "撤销"],
  redo: ["Redo", "重做"],
  grep: ["Grep", "搜索"],
  ast_grep: ["AST search", "结构搜索"],
  ast_edit: ["AST rewrite", "结构改写"],
  lsp: ["Language server", "语言服务器"],
  git_repo: ["Git repo", "Git 仓库"],
  git_status: ["Git status", "Git 状态"],
  git_log: ["Git log", "Git 历史"],
  git_branch: ["Git branches", "Git 分支"],
  git_diff: ["Git diff", "Git 差异"],
  git_stage: ["Git stage", "Git 暂存"],
  git_commit: ["Git commit", "Git 提交"],
  git_reset: ["Git reset", "Git 重置"],
  git_push: ["Git push", "Git 推送"],
  git_fetch: ["Git fetch", "Git 获取"],

  // Arguments that are one of a few words
  "operation.definition": ["definition", "定义"],
  "operation.type_definition": ["type definition", "类型定义"],
  "operation.implementation": ["implementation", "实现"],
  "operation.references": ["references", "引用"],
  "operation.hover": ["hover", "悬停信息"],
  "operation.symbols": ["symbols", "符号"],
  "operation.callers": ["callers", "调用方"],
  "operation.diagnostics": ["diagnostics", "诊断"],
  "operation.rename": ["rename", "重命名"],
  "operation.rename_file": ["rename file", "重命名文件"],
  "operation.code_actions": ["code actions", "代码操作"],
  "operation.format": ["format", "格式化"],
  "mode.soft": ["soft", "软重置"],
  "mode.mixed": ["mixed", "混合重置"],
  "mode.hard": ["hard", "硬重置"],

  // Every card
  running: ["Running", "运行中"],
  stopped: ["Stopped", "已停止"],
  refused: ["Refused", "已拒绝"],
  failed: ["Failed", "失败"],
  committed: ["the commit was made", "提交已完成"],
  outcomeUnknown: ["may have taken effect", "可能已生效"],
  details: ["Details", "详情"],
  result: ["Result", "结果"],
  arguments: ["Arguments", "参数"],
  inspect: ["Inspect", "查看轨迹"],
  copy: ["Copy", "复制"],
  copyExcerpt: ["Copy excerpt", "复制节选"],
  leftOut: ["… lines left out", "… 此处有省略"],
  cutLine: ["line cut", "此行已截断"],
  copyDone: ["Copied", "已复制"],
  more: ["and {0} more", "另有 {0} 项"],
  moreFollow: ["more follow", "还有更多"],
  files: ["{0} file{s}", "{0} 个文件"],
  moreFiles: ["and {0} more file{s}", "另有 {0} 个文件"],
  notes: ["{0} note{s}", "{0} 条提示"],
  warnings: ["{0} warning{s}", "{0} 个警告"],

  // Reads and searches
  lines: ["{0} line{s}", "{0} 行"],
  range: ["lines {0} of {1}", "第 {0} 行，共 {1} 行"],
  someLines: ["{0} of {1} lines", "{0} 行，共 {1} 行"],
  folded: ["folded to an outline", "已折叠为大纲"],
  folders: ["{0} folder{s}", "{0} 个文件夹"],
  entries: ["{0} item{s}", "{0} 项"],
  unread: ["Not read", "未能读取"],
  unreadCount: ["{0} not read", "{0} 处未能读取"],
  within: ["in {0}", "位于 {0}"],
  showing: ["showing {0}–{1}", "显示第 {0}–{1} 项"],
  pastTheEnd: ["none on this page", "本页无内容"],
  matchingLines: ["{0} matching line{s} in {1}", "{1}中有 {0} 行匹配"],
  matchingFiles: ["Files", "文件"],
  noneChecked: ["no file checked", "未检查任何文件"],
  outline: ["outline, {0} item{s}", "大纲，{0} 项"],
  candidates: ["{0} candidate{s}", "{0} 个候选"],
  through: ["… to line {0}", "… 至第 {0} 行"],
  clipped: ["… {0} characters in all", "… 共 {0} 个字符"],
  changesOn: ["more changes past the cut", "截断处之后还有改动"],
  matches: ["{0} match{es} in {1}", "{1}中有 {0} 处匹配"],
  noMatches: ["no matches", "无匹配"],
  atLeast: ["at least {0}", "{0}（可能更多）"],
  places: ["{0} line{s} in {1}", "{1}中的 {0} 行"],
  nothing: ["nothing found", "未找到"],
  errors: ["{0} error{s}", "{0} 个错误"],
  checked: ["{0}, {1} in {2}", "{2}中有 {0}、{1}"],
  actions: ["Actions", "可用操作"],
  actionCount: ["{0} action{s}", "{0} 个操作"],

  // Changes
  rewritten: ["{0} rewritten", "改写 {0} 处"],
  toRewrite: ["{0} to rewrite", "将改写 {0} 处"],
  left: ["{0} left alone", "{0} 处未改"],
  noChange: ["no changes", "无改动"],
  created: ["new file", "新文件"],
  movedFrom: ["moved from {0}", "移自 {0}"],
  opaque: ["binary or link", "二进制文件或链接"],
  createdCount: ["{0} new", "新建 {0} 个"],
  deletedCount: ["{0} deleted", "删除 {0} 个"],
  movedCount: ["{0} moved", "移动 {0} 个"],
  movedLines: ["{0} line{s} moved or indented", "移动或缩进 {0} 行"],
  replacements: ["{0} replacement{s}", "替换 {0} 处"],
  endingsOnly: ["line endings only", "仅换行符有变"],
  bytesOnly: ["line endings or encoding only", "仅换行符或编码有变"],
  noNewline: ["no newline at the end", "末尾无换行符"],
  steps: ["{0} step{s}", "{0} 步"],
  undoneCalls: ["Undone", "撤销的调用"],
  redoneCalls: ["Redone", "重做的调用"],
  linesWithErrors: ["new errors on {0} line{s}", "{0} 行有新错误"],
  dryRun: ["preview, nothing written", "仅预览，未写入"],
  tablesAligned: ["tables aligned", "已对齐表格"],
  realigned: ["{0} table line{s} realigned", "已重新对齐 {0} 行表格"],
  diffCut: ["diff cut short", "差异已截断"],
  newErrors: ["{0} new error{s}", "{0} 个新错误"],

  // Git
  added: ["added", "新增"],
  modified: ["modified", "修改"],
  deleted: ["deleted", "删除"],
  renamed: ["renamed", "重命名"],
  copied: ["copied", "复制"],
  "type-changed": ["retyped", "类型变更"],
  unmerged: ["unmerged", "未合并"],
  from: ["from {0}", "原为 {0}"],
  renamedFrom: ["renamed from {0}", "原名 {0}"],
  renamesUnknown: ["renames not followed", "未能追踪重命名"],
  modeChange: ["mode {0} → {1}", "模式 {0} → {1}"],
  conflict: ["conflict: {0}", "冲突：{0}"],
  onlyStaged: ["nothing unstaged; {0} file{s} staged", "无未暂存的改动；{0} 个文件已暂存"],
  binary: ["binary", "二进制"],
  continued: ["continued", "接上页"],
  changes: ["Changes", "改动"],
  otherPages: ["On other pages", "在其他页"],
  staged: ["Staged", "已暂存"],
  unstaged: ["Unstaged", "未暂存"],
  untracked: ["Untracked", "未跟踪"],
  conflicts: ["Conflicts", "冲突"],
  stagedCount: ["{0} staged", "{0} 个已暂存"],
  unstagedCount: ["{0} unstaged", "{0} 个未暂存"],
  untrackedCount: ["{0} untracked", "{0} 个未跟踪"],
  conflictCount: ["{0} conflict{s}", "{0} 个冲突"],
  "both modified": ["both modified", "双方修改"],
  "both added": ["both added", "双方新增"],
  "both deleted": ["both deleted", "双方删除"],
  "added by us": ["added by us", "我方新增"],
  "added by them": ["added by them", "对方新增"],
  "deleted by us": ["deleted by us", "我方删除"],
  "deleted by them": ["deleted by them", "对方删除"],
  "new commits": ["new commits", "有新提交"],
  "modified content": ["modified content", "内容已修改"],
  "untracked content": ["untracked content", "有未跟踪内容"],
  clean: ["clean", "无改动"],
  inProgress: ["{0} in progress", "{0}进行中"],
  "git.merge": ["merge", "合并"],
  "git.rebase": ["rebase", "变基"],
  "git.am": ["am", "应用补丁"],
  "git.cherry-pick": ["cherry-pick", "拣选"],
  "git.revert": ["revert", "还原"],
  "git.bisect": ["bisect", "二分查找"],
  detached: ["detached at {0}", "游离于 {0}"],
  ahead: ["{0} ahead", "领先 {0}"],
  behind: ["{0} behind", "落后 {0}"],
  gone: ["{0} is gone", "{0} 已不存在"],
  bare: ["bare", "裸仓库"],
  shallow: ["shallow clone", "浅克隆"],
  linkedWorktree: ["linked worktree", "关联工作树"],
  remotes: ["Remotes", "远程仓库"],
  remoteCount: ["{0} remote{s}", "{0} 个远程仓库"],
  commits: ["Commits", "提交"],
  commitCount: ["{0} commit{s}", "{0} 个提交"],
  branches: ["Branches", "分支"],
  branchCount: ["{0} branch{es}", "{0} 个分支"],
  current: ["current", "当前"],
  amended: ["replaces {0}", "取代 {0}"],
  undone: ["undone", "已撤销"],
  nowAt: ["Now at", "当前位于"],
  dropped: ["Commits dropped", "丢弃的提交"],
  discarded: ["Changes discarded", "丢弃的改动"],
  droppedCount: ["{0} commit{s} dropped", "丢弃 {0} 个提交"],
  discardedCount: ["work in {0} file{s} discarded", "丢弃 {0} 个文件的改动"],
  snapshot: ["The earlier state is kept at {0}", "此前的状态保存在 {0}"],
  snapshotAndCopies: [
    "Undoing this restores the earlier state. It is kept at {0}, apart from untracked, ignored and private files, which are copied to .git/handtools.",
    "撤销即可恢复此前的状态。它保存在 {0}；未跟踪、被忽略和私有的文件不在其中，其副本位于 .git/handtools。",
  ],
  resetUndone: [
    "What the reset changed is back: its commits, uncommitted work, and any merge that it ended.",
    "重置所改动的内容已恢复：提交、未提交的改动，以及被它结束的合并（如有）。",
  ],
  new: ["new", "新建"],
  updated: ["updated", "已更新"],
  forced: ["forced", "强制更新"],
  pruned: ["pruned", "已清理"],
  "up-to-date": ["up to date", "已是最新"],
  rejected: ["rejected", "被拒绝"],
  follows: ["now follows {0}", "已跟踪 {0}"],
  serverSaid: ["From the server", "服务器消息"],
  fetchFailed: ["{0} failed", "{0} 获取失败"],

  // The panel
  appliesAtOnce: [
    "Changes are saved at once and apply to the next call.",
    "改动即时保存，下一次调用起生效。",
  ],
  readOnly: ["These settings are read-only here.", "此处的设置为只读。"],
  saved: ["Saved", "已保存"],
  notSaved: [
    "Not saved. Check settings.yaml for a syntax error, and that DSH is running.",
    "未保存。请检查 settings.yaml 是否有语法错误，以及 DSH 是否在运行。",
  ],
  leftAsWritten: [
    "Changing {0} here would lose a part of it. In settings.yaml, {1}.",
    "在此修改 {0} 会丢失部分内容。请在 settings.yaml 中{1}。",
  ],
  needsNames: ["write a list of names", "写成名称列表"],
  needsEntryList: ["write a list of entries, each with its fields", "写成列表，每项包含各自的字段"],
  needsEntriesByName: [
    "write each entry's fields under its name, not in a list or beside a name field",
    "把每项的字段写在其名称之下，不要写成列表，也不要加 name 字段",
  ],
  removedMeanwhile: [
    "This entry has been removed. Save adds it again.",
    "此项已被移除，保存会重新添加。",
  ],
  reset: ["Reset", "恢复默认"],
  undo: ["Undo", "撤销"],
  inProfile: ["in the profile", "来自 profile"],
  needsAttention: ["Check: {0}", "请检查：{0}"],
  invalidSetting: ["{0} is invalid, and is ignored: {1}", "{0} 的值无效，已忽略：{1}"],
  unknownSetting: ["There is no setting {0}. It is ignored.", "没有 {0} 这项设置，已忽略。"],
  missingSetting: ["{0} cannot load: no file was found at {1}", "{0} 无法加载：未找到文件 {1}"],
  add: ["Add", "添加"],
  remove: ["Remove", "移除"],
  save: ["Save", "保存"],
  cancel: ["Cancel", "取消"],
  needsInteger: ["Enter a whole number from {0} to {1}.", "请输入 {0} 到 {1} 之间的整数。"],
  needsNumber: ["Enter a number from {0} to {1}.", "请输入 {0} 到 {1} 之间的数。"],
  needsValue: ["Enter a name.", "请输入名称。"],
  needsPath: ["Enter an absolute path.", "请输入绝对路径。"],
  needsEndings: [
    "Enter endings such as .md .mdx, without * or /.",
    "请输入 .md .mdx 这样的后缀，不含 * 或 /。",
  ],
  needsCommand: ["Enter a command, with any quotes closed.", "请输入命令，引号须成对。"],
  nameTaken: ["That name is in use.", "该名称已被使用。"],

  // The hashline row
  hashline: [
    "Handtools: files and code\nAnchored reading and editing, syntax and language servers.",
    "Handtools：文件与代码\n基于锚点的读取与编辑、语法分析和语言服务器。",
  ],
  outputFormat: [
    "Output format\nJSON costs several times the tokens.",
    "输出格式\nJSON 会消耗数倍的 token。",
  ],
  text: ["Text", "文本"],
  json: ["JSON", "JSON"],
  anchors: [
    "Anchors\nFor new conversations. A mistyped short anchor can hit another line.",
    "锚点\n用于新对话。短锚点写错时可能改到别的行。",
  ],
  distinct: ["Distinct", "防误写"],
  short: ["Short", "短"],
  lineNumbers: [
    "Line numbers\nFor the model. Automatic numbers first rows, hits and every tenth line.",
    "行号\n供模型使用。自动：标出每段首行、匹配行和每第十行。",
  ],
  auto: ["Automatic", "自动"],
  all: ["Every line", "每一行"],
  none: ["None", "不标"],
  foldOverBytes: [
    "Fold large files\nPast this many bytes, a read gives the first lines and the outline. 0 is off.",
    "折叠大文件\n超过此字节数时，只读取开头几行和大纲。0 表示关闭。",
  ],
  contextLines: [
    "Context lines\nShown to the model around each change.",
    "上下文行数\n每处改动前后提供给模型的行数。",
  ],
  ast: [
    "Syntax (AST)\nStructural search and rewrite, outlines, and a check after each write.",
    "语法分析（AST）\n结构搜索与改写、大纲，以及写入后的语法检查。",
  ],
  astDisabledLanguages: ["Languages to parse", "要分析的语言"],
  astGrammars: [
    "More grammars\nTree-sitter grammars, as .wasm files.",
    "更多语法\ntree-sitter 的 .wasm 语法文件。",
  ],
  lspDiagnostics: [
    "Report new errors after a write\nWhile a server is running.",
    "写入后报告新错误\n仅在服务器运行时。",
  ],
  lspDiagnosticsWaitMs: ["Wait for those errors (seconds)", "等待这些错误的时间（秒）"],
  lspTimeoutMs: ["Server timeout (seconds)", "服务器超时（秒）"],
  lspIdleMs: ["Stop an idle server after (seconds)", "空闲多久后停止服务器（秒）"],
  lspServers: [
    "More servers\nThey come before the built-in ones.",
    "更多服务器\n优先于内置的服务器。",
  ],
  name: ["Name", "名称"],
  path: ["Path", "路径"],
  command: ["Command", "命令"],
  extensions: ["File endings", "文件后缀"],

  // The md-fix-tables row
  "md-fix-tables": [
    "Handtools: Markdown tables\nAligns the tables in files that the agent writes.",
    "Handtools：Markdown 表格\n对齐智能体所写文件中的表格。",
  ],
  enabled: ["Align tables", "对齐表格"],
  scope: ["Which tables", "对齐范围"],
  touched: ["Those that the agent changed", "智能体改动的表格"],
  file: ["All in the file", "文件中的所有表格"],
  maxCol: [
    "Column width limit\nA cell this wide widens no column.",
    "列宽上限\n达到此宽度的单元格不会撑宽整列。",
  ],
  shrink: ["Let columns narrow", "允许列变窄"],
  repair: [
    "Repair headers\nCompletes a short header or delimiter row.",
    "修复表头\n补全缺列的表头或分隔行。",
  ],
  report: ["Tell the model", "告知模型"],
  changed: ["When changed", "有改动时"],
  always: ["Always", "总是"],
  never: ["Never", "从不"],

  // The git-tools row
  "git-tools": [
    "Handtools: Git\nLimits and timeouts of the git tools.",
    "Handtools：Git\nGit 工具的上限与超时。",
  ],
  logCount: [
    "Commits in a log\nUnless the call names a count.",
    "历史中的提交数\n调用未指定数量时使用。",
  ],
  maxEntries: ["Entries in a list", "列表的条目上限"],
  maxPatchBytes: ["Bytes in a page of a diff", "每页差异的字节数"],
  maxSnapshots: [
    "Snapshots to keep\nThey undo resets and force pushes.",
    "保留的快照数\n用于撤销重置和强制推送。",
  ],
  timeoutMs: ["Local timeout (seconds)", "本地操作超时（秒）"],
  commitTimeoutMs: [
    "Commit timeout (seconds)\nHooks included.",
    "提交超时（秒）\n包含钩子的耗时。",
  ],
  networkTimeoutMs: ["Push and fetch timeout (seconds)", "推送与获取超时（秒）"],
} satisfies Record<string, [english: string, chinese: string]>;

/** The name of a message. */
export type MessageKey = keyof typeof MESSAGES;

/** Whether there is a message of this name. */
export function isMessageKey(key: string): key is MessageKey {
  return Object.hasOwn(MESSAGES, key);
}

/** A message in the current language. Throws on a value that only malformed data gives. */
export type Translate = (key: MessageKey, ...values: (string | number)[]) => string;

/** Makes a {@linkcode Translate} from the host's lookup of templates. */
export function translator(template: (key: string) => string): Translate {
  return (key, ...values) => {
    if (!isMessageKey(key)) throw new TypeError(`There is no message "${key}"`);
    return template(key).replace(/\{(\d|e?s)\}/g, (_, name: string) => {
      if (name.endsWith("s")) return values[0] === 1 ? "" : name;
      const value = values[Number(name)];
      if (typeof value === "string" || Number.isFinite(value)) return String(value);
      throw new TypeError(`Malformed value for the message "${key}"`);
    });
  };
}
