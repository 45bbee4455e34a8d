// What the server in `app/` answers, and the app's own shared shapes.

/** Each changes with more: a new clustering; new documents too; any edit too. */
interface Versions {
  fit: string;
  documents: string;
  revision: string;
}

interface Step {
  what: string;
  /** In seconds since 1970. */
  time: number | null;
}

interface Snapshot {
  versions: Versions;
  contents: Contents;
  /** Oldest first. */
  done: Step[];
  /** The next to be redone is last. */
  undone: Step[];
  /** After an edit: false if it was so already. */
  changed?: boolean;
}

/** As in a file of changes. */
type Change = { op: string } & Record<string, unknown>;

interface Job<Result = unknown> {
  id: string;
  task: "preview" | "cluster" | "update";
  run: string;
  status: "running" | "done" | "failed" | "cancelled";
  stage: { title: string; done: number; total: number | null } | null;
  notes: { text: string; warns: boolean }[];
  result: Result;
  error: string | null;
}

interface Listing {
  home: string;
  runs: { name: string; source: string; time: number }[];
  /** The clusterings that are under way. */
  jobs: Job[];
}

interface Preview {
  source: string;
  /** How many were read, and whether those are all. */
  documents: number;
  isWhole: boolean;
  unreadable: number;
  /** Whether they are documents in files, and not rows of a table. */
  areFiles: boolean;
  columns: { name: string; examples: string[] }[];
  text: string[];
  id: string | null;
  dates: string[];
  groups: string[];
  scores: string[];
}

/** A file that the user chose, with its path from the chosen folder. */
type Picked = { name: string; file: File };

type Role = "" | "text" | "date" | "group" | "score" | "coded" | "id";
