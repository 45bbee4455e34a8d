// What `report/summary.py` and `report/columns.py` write, and the page's own shared shapes.

type Pair = [number, number];
/** A place on the map, and how far its points spread. */
type Spot = [x: number, y: number, spread: number];
type Link = { title: string; url: string };
type Verdict = "new" | "rising" | "falling" | "spike" | "steady" | "unclear";
type EffectKind = "mention" | "complaint" | "praise";

/** A parent, a topic or a subtopic. */
interface StoredTopic {
  id: number;
  level: "parent" | "topic" | "subtopic";
  above: number | null;
  name: string;
  description: string;
  keywords: string[];
  senses: string[];
  articles: Link[];
  categories: Link[];
  isGeneral: boolean;
  size: number;
  positive: number;
  negative: number;
  stability?: number | null;
  colour?: number;
  at?: Spot | null;
}

interface Topic extends StoredTopic {
  /** Its index in every list by topic. */
  place: number;
  parent: Topic | null;
  /** Largest first. */
  children: Topic[];
  /** Itself and all that it hangs from. */
  path: Topic[];
}

interface Finding {
  kind: string;
  text: string;
  topics: number[];
  column: string | null;
}

/** Documents by topic and by period or group, and all documents of each period or group. */
interface Crossing {
  counts: number[][];
  totals: number[];
}

interface Trends extends Crossing {
  verdicts: Verdict[];
  crowdedOut: boolean[];
  early: number[];
  late: number[];
  earlyInterval: Pair[];
  lateInterval: Pair[];
  peaks: number[];
}

interface Effects {
  documents: number[];
  mean: (number | null)[];
  effect: (number | null)[];
  low: number[];
  high: number[];
  impact: number[];
  difference: number[];
}

interface Scores {
  column: string;
  documents: number;
  unscored: number;
  mean: number | null;
  legend: string;
  adjusted: boolean;
  effects: Partial<Record<EffectKind, Effects>>;
}

/** All that takes a statistical test, for the whole run or for a selection. */
interface Analysis {
  findings: Finding[];
  trends: Trends | null;
  groups: (Crossing & { differences: number[][] })[];
  scores: Scores[];
}

interface Periods {
  unit: "hour" | "day" | "week" | "month" | "quarter" | "year";
  /** In hours from 1970. */
  starts: number[];
  names: string[];
  partial: boolean[];
}

interface Agreement {
  codes: {
    topic: number;
    coded: number;
    precision: number | null;
    recall: number | null;
    kappa: number | null;
  }[];
  toCheck: { row: number; topic: number; chance: number; reason: string }[];
}

interface Summary {
  title: string;
  /** All documents; those that say something; those that the run keeps; those in the page. */
  total: number;
  answers: number;
  tabled: number;
  held: number;
  changes: number;
  empty: number;
  unreadable: number;
  reasons: [string, number][];
  setAside: boolean;
  passages: [string, number][];
  notes: string[];
  language: string;
  command: string;
  settings: [string, string][];
  methods: string;
  hasMentions: boolean;
  unstableBelow: number;
  /** The topics, largest first, then the parents and subtopics. */
  nodes: StoredTopic[];
  analysis: Analysis;
  time: Periods | null;
  groups: { column: string; values: string[] }[];
  agreement: Agreement | null;
  text: { cells: string[]; kept: number; shortened: number; hasIds: boolean } | null;
  palette: { light: string[]; dark: string[] };
}

/** Columns of whole numbers, deflated and in base64. */
interface PackedTable {
  names: string[];
  length: number;
  data: string;
}

interface Contents {
  summary: Summary;
  docs: PackedTable;
  points: PackedTable;
  shortened: PackedTable;
}

interface Docs {
  /** The places of the main topic and the runner-up. */
  topic: Uint32Array;
  second: Uint32Array;
  status: Uint32Array;
  /** In the input, from 1. */
  row: Uint32Array;
  shortened: Uint32Array;
  /** The document's points are those from its `first` to that of the next. */
  first: Uint32Array;
  /** From 1; 0 without a date. */
  period: Uint32Array;
  groups: Uint32Array[];
}

/** A mention, or a whole document that has one topic or none. */
interface Points {
  doc: Uint32Array;
  node: Uint32Array;
  x: Float32Array;
  y: Float32Array;
  /** In thousandths. */
  confidence: Uint32Array;
  /** 0 for a complaint, 1 if neutral, 2 for praise. */
  tone: Uint32Array;
  /** In code points of the document's text. */
  start: Uint32Array;
  length: Uint32Array;
}

interface Texts {
  text: string[];
  id: string[];
  cells: string[][];
}

interface Filters {
  query: string;
  /** The corners of a lasso, as x and y in turn. */
  area: number[];
  /** The names of the first and last period. */
  from: string;
  to: string;
  groups: [column: string, value: string][];
}

/** All that the page's address holds. */
interface State extends Filters {
  view: string;
  topic: number | null;
  /** Which of a topic's lists is shown. Without a topic, any value lists the selection. */
  list: string;
  page: number;
  row: number | null;
  /** Which of the open document's points led to it. */
  part: number | null;
}

/** Documents by the place of a topic. */
interface Tally {
  size: number[];
  positive: number[];
  negative: number[];
}

interface View {
  id: string;
  label: string;
  build: () => Child;
  /** Returns true if it has used the key. */
  onKey?: (event: KeyboardEvent) => boolean;
}

type Choice = { label: string; hint?: string; act: () => unknown };
type Child = Node | string | number | boolean | null | undefined | Child[];
type Attributes = {
  [name: string]: string | number | boolean | null | undefined | ((event: any) => unknown);
};
type TagOf<Selector> = Selector extends `${infer Tag}.${string}` ? Tag : Selector;
type ElementOf<Selector> =
  TagOf<Selector> extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[TagOf<Selector>]
    : HTMLElement;

/** A position times `scale`, plus `left` or `top`, is a pixel. */
interface Frame {
  scale: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

interface Box {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
}

interface WantedLabel {
  topic: Topic;
  at: Spot;
  kind: "parent" | "topic" | "subtopic" | "faded";
  size: number;
}

interface Label extends WantedLabel, Box {
  lines: string[];
}
