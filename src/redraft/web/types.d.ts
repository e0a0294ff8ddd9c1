// What the server's operations reply, and what the parts of the app hand each other.

type Children = import("preact").ComponentChildren;
type Fields = Record<string, unknown>;
type Role = "viewer" | "agent" | "editor" | "owner";
type UnitType = "sheet" | "doc" | "slide";
type State = "draft" | "ready" | "merged" | "discarded";
type Place = { sheet?: string; range?: string; id?: number; page?: number };
type Notice = { code: string; message: string; place?: Place };
type Caller = { name: string; role: Role; refusals: { create?: string; write?: string } };
type Unit = { id: string; name: string; type: UnitType; suffix: string; revision: number };

type Member = Unit & {
  base_revision: number;
  first_revision: number;
  intent: "edit" | "create" | "withdraw";
  reviewed_revision: number | null;
  seen_revision: number | null;
  changes: number | null;
  findings: Finding[];
  result: "merged" | "created" | "withdrawn" | "unchanged" | null;
  merged_revision: number | null;
};

type Worktree = {
  id: string;
  name: string;
  state: State;
  author: string;
  summary: string;
  message: string;
  decided_by: string;
  reverts: string | null;
  updated: number;
  units: Member[];
  refusals: { write?: string; merge?: string };
};

type Change = {
  id: string;
  kind: string;
  location: string;
  before: unknown;
  after: unknown;
  summary: string;
  place?: Place;
  base_place?: Place;
  count?: number;
  shown?: [string | null, string | null];
  label?: string;
  words?: Words;
};

type Words = ["same" | "deleted" | "inserted", string][];
type Diff = { revision: number; changes: Change[]; total: number; recalculated: Change[]; recalculated_count: number };
type Take = "draft" | "trunk" | "both" | "value";

type Conflict = {
  id: string;
  kind: string;
  location: string;
  message: string;
  base: unknown;
  trunk: unknown;
  draft: unknown;
  choices: Take[];
  place: Place | null;
  resolution: { take: Take; value?: unknown } | null;
  trunk_author: string;
  draft_author: string;
};

type UnitPreview = {
  id: string;
  name: string;
  type: UnitType;
  revision: number;
  intent: Member["intent"];
  trunk_revision: number | null;
  conflicts: Conflict[];
  resolved: Conflict[];
  warnings: Notice[];
  agreed: string[];
  changes: Change[];
  skipped: Change[];
  landing: Change[];
  recalculated: Change[];
  recalculated_count: number;
};

type Preview = { preview: string; units: UnitPreview[] };

type Finding = {
  key: string;
  rule: string;
  message: string;
  location: string;
  page: number;
  fix: string;
  place: Place | null;
  box: number[] | null;
  introduced: boolean | null;
};

type Thread = {
  id: string;
  location: string;
  place: Place | null;
  gone: boolean;
  comments: { author: string; text: string; time: number }[];
  resolved_by: string | null;
};

type Revision = {
  revision: number;
  author: string;
  message: string;
  time: number;
  worktree: string | null;
  approver: string | null;
};

type RoomEvent = {
  type: string;
  actor: string;
  worktree: string | null;
  unit: string | null;
  revision?: number;
  detail: { revision: number; guest: string; role: Role; selection: Place | null };
};

type Peer = { id: string; name: string; isAgent: boolean; place: Place | null };

/** Some content of a Unit. The same `key` always means the same content. */
type Source = { key: string; path: string; fields: Fields };

type Mark = {
  kind: "edited" | "added" | "removed" | "recalculated" | "conflict" | "finding" | "comment" | "peer";
  place: Place;
  label?: string;
  box?: number[] | null;
  isActive?: boolean;
  change?: Change;
};

/** `revision` is set where the pane shows the head of the page's own target: only that takes edits and comments. */
type Pane = { source: Source; caption: string; hint?: string; marks: Mark[]; revision?: number; isBefore?: boolean };

/** Where to go. `basePlace` is the same spot in a pane that `isBefore`. */
type Focus = { id?: string; place?: Place | null; basePlace?: Place | null };
type Picked = { place: Place; location: string };
type Step = { method: string; args?: unknown[]; kwargs?: Fields };

/**
 * Positions in `calls` are those of revision `base`. `typed` is handed back if it is refused; `again` sends it, as
 * it is or corrected, to the same place in the newest revision.
 * An edit that `isInPlace` shifts no position, and replaces the same person's earlier edits instead of merging with them.
 */
type Edit = {
  base: number;
  calls: Step[][];
  location: string;
  isInPlace?: boolean;
  typed?: string;
  again?: (typed: string) => void;
};

/** Resolves to the revision that took the edit, or to null if it was refused. */
type Submit = (edit: Edit) => Promise<number | null>;

type ViewerProps = {
  panes: Pane[];
  focus: Focus | null;
  submit: Submit | null;
  onPick: (picked: Picked | null) => void;
};

type Runs = [number, number][];
type Cell = { row: number; column: number };
type Area = { top: number; left: number; bottom: number; right: number };
type CellContent = Cell & {
  display: string;
  input: string;
  status?: string;
  note?: string;
  bold?: boolean;
  italic?: boolean;
};
type Drawing = { svg: string; width: number; height: number; undrawn: string[] };
type Tile = Drawing & { merged: number[][]; cells: CellContent[] };

type SheetOutline = {
  id: number;
  name: string;
  kind: "worksheet" | "chartsheet";
  hidden: boolean;
  color: string | null;
  rows: number;
  columns: number;
  row_heights: Runs;
  column_widths: Runs;
  row_ids: Runs;
  column_ids: Runs;
  frozen: { rows: number; columns: number };
};

type BookOutline = { active: string; sheets: SheetOutline[] };
type PageOutline = {
  page: number;
  width: number;
  height: number;
  title: string;
  key: string;
  id?: number;
  ids: number[];
  hidden?: boolean;
};
type PagedOutline = { pages: PageOutline[]; more?: boolean };
type Rect = { left: number; top: number; width: number; height: number };

/** Text on one line, its top and height, and the edges of its letters. */
type Letters = [string, number, number, number[]];

type Box = Rect & {
  id: number;
  location: string;
  text: string | null;
  path: Step[] | null;
  size?: number;
  within?: number[];
  previous?: number | null;
  letters?: Letters[] | null;
  runs?: { text: string; bold?: boolean; italic?: boolean }[];
};

type Page = Drawing & { boxes: Box[]; notes?: string };
