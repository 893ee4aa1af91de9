export interface CheckCommandInput {
  /** A POSIX shell or PowerShell command. It is not run. */
  command: string;
  /** The absolute path of the folder in which it would run. */
  cwd: string;
}

export type CheckCommandResult =
  | { kind: "allow" }
  | {
      kind: "deny";
      /** What is at stake, and what to do instead. */
      reason: string;
      ruleId?: string;
      /** Set where a hook would ask: the command may run if a person agrees. */
      ask?: true;
    };

/**
 * Gives the verdict that the hook would give, under the same configuration and
 * environment. It logs nothing and takes no checkpoint. A command that cannot
 * be checked is denied.
 *
 * @throws {TypeError} if the command is blank, or cwd is not absolute.
 */
export function checkCommand(input: CheckCommandInput): CheckCommandResult;
