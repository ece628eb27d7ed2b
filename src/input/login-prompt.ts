/** How kubectl's log lines and warnings start. */
export const LOG_LINE = /^([EWI]\d{4} |(# )?Warning:)/;
/** How its last word starts, of which we make an answer or an error of our own. */
const COMPLAINT =
  /^(error: |Error from server|Error in configuration|Unable to connect|The connection to)/;

/**
 * Passes on what a credential plugin writes to kubectl's standard error, such as the address at
 * which to log in. kubectl runs the plugin for each read, so a whole line is shown only once.
 */
export class LoginPrompt {
  private readonly shown = new Set<string>();

  constructor(private readonly write: (text: string) => void) {}

  /** A listener for the standard error of one run of kubectl. */
  public listener(): (chunk: string) => void {
    let isLogLine = false;
    let hasComplained = false;
    let atLineStart = true;
    return (chunk) => {
      // A question has no line break, and must be shown before one comes.
      for (const piece of chunk.split(/(?<=\n)/)) {
        const endsLine = piece.endsWith('\n');
        const isWholeLine = atLineStart && endsLine;
        if (atLineStart) {
          isLogLine = LOG_LINE.test(piece);
          hasComplained ||= COMPLAINT.test(piece);
        }
        atLineStart = endsLine;
        if (isLogLine || hasComplained || (isWholeLine && this.shown.has(piece))) continue;
        if (isWholeLine) this.shown.add(piece);
        this.write(piece);
      }
    };
  }
}
