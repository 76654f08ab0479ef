export interface Progress {
  /** A few words for people, such as `Proving tasks`. */
  stage: string;
  done?: number;
  total?: number;
  detail?: string;
}

/** What long work is given by whoever runs it. */
export interface JobContext {
  signal: AbortSignal;
  progress(progress: Progress): void;
  /** Something that the user should still see when the job is over, such as a skipped file. */
  warn(message: string): void;
}
