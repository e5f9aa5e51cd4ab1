import { bytes, count, number } from "./figures";

export const branch = {
  branch: {
    name: "Branch",
    none: "No branch",
    position: {
      detached: "Detached HEAD",
      against: (base: string, ahead: number, behind: number): string => {
        if (!ahead) return behind ? `${number(behind)} behind ${base}` : `Level with ${base}`;
        return `${number(ahead)} ahead of ${base}${behind ? `, ${number(behind)} behind` : ""}`;
      },
      merged: (base: string) => `Merged into ${base}`,
      uncommitted: (files: number) => `${count(files, "file")} to commit`,
      unpushed: (commits: number) => `${count(commits, "commit")} to push`,
      clean: "Nothing to commit",
    },
    allSteps: "Branch actions",
    steps: { commit: "Commit…", merge: "Merge…", push: "Push", request: "Pull request…", finish: "Finish…" },
    updateFrom: (base?: string | null) => `Update from ${base ?? "the base"}`,
    underWay: (operation: string) =>
      `A ${operation} is under way. The agent, or you in a shell, must end it or abort it.`,
    leftOut: (files: number) => `This leaves out ${count(files, "file")} with uncommitted changes.`,
    more: (files: number) => `and ${number(files)} more`,
    resolve: "Ask the agent to resolve",
    complete: "Ask the agent to complete it",
    send: "Send to the agent",
    asked: "Sent to the agent",

    conflicts: { with: "Conflicts with", whoeverIsSecond: "(the second to be merged must resolve them)" },

    job: {
      waiting: "Waiting for another job in this repository",
      running: {
        commit: "Committing",
        update_branch: "Updating",
        merge_branch: "Merging",
        push_branch: "Pushing",
        open_pull_request: "Opening the pull request",
        finish: "Finishing",
      },
      stop: "Stop the job",
      output: "Output",
      address: "Open the page",
    },

    commit: {
      title: (branch: string) => `Commit to ${branch}`,
      verb: (files: number) => `Commit ${count(files, "file")}`,
      message: "Commit message",
      draft: "Ask the agent to draft it",
      drafting: "The agent is drafting it",
      agentAsks: "The agent has a request for you. Close this to answer it; your message is kept.",
      files: "Files to commit",
      all: "All files",
      staged: { wholly: "staged", partly: "partly staged" },
      statuses: { added: "new", deleted: "deleted", renamed: "renamed", unmerged: "in conflict" },
      aboutStaged: "A staged file stays staged unless you tick it. If you do, it is committed as it is now.",
    },

    merge: {
      title: (branch: string, base: string) => `Merge ${branch} into ${base}`,
      how: "How to merge",
      keep: (commits: number): string =>
        commits === 1 ? "Keep the commit" : `Keep ${number(commits)} commits`,
      squash: "Squash into one",
      about: (base: string) => `Nothing is pushed. If there is a conflict, ${base} stays as it is.`,
      verb: "Merge",
      squashVerb: "Squash and merge",
    },

    newRequest: {
      title: "Open a pull request",
      about: (branch: string, remote: string, base: string) =>
        `This pushes ${branch} to ${remote}, and asks to merge it into ${base}.`,
      message: "Title, then description",
      draft: "Open it as a draft",
      verb: "Push and open",
    },

    request: {
      name: (id: number) => `Pull request #${id}`,
      states: { open: "Open", draft: "Draft", merged: "Merged", closed: "Closed" },
      reviews: { approved: "Approved", changes_requested: "Changes requested" },
      checks: "Checks",
      seeChecks: "See the checks",
      noChecks: "None so far.",
      checkStates: { failed: "failed", pending: "pending", passed: "passed", skipped: "skipped" },
      tally: {
        failed: (checks: number) => `${count(checks, "check")} failed`,
        pending: (checks: number) => `${count(checks, "check")} pending`,
        passed: (checks: number) => `${count(checks, "check")} passed`,
        skipped: (checks: number) => `${count(checks, "check")} skipped`,
      },
      comments: "Comments",
      commentCount: (comments: number) => count(comments, "comment"),
      refresh: "Refresh",
      onForge: (forge: string) => `Open on ${forge}`,
    },

    finish: {
      title: (run: string) => `Finish “${run}”?`,
      verb: "Finish",
      discardVerb: "Discard and finish",
      loses: "This exists nowhere else, and will be lost for good:",
      unsentComments: (comments: number) =>
        `You have not sent your review, of ${count(comments, "comment")}.`,
      archives: "The run is archived. Its shells and previews end.",
      removes: (path: string) => `The worktree ${path} is removed.`,
      rebuildable: (names: string, more: number) =>
        `Its dependencies and caches go with it: ${names}${more > 0 ? ` and ${number(more)} more` : ""}.`,
      shared: "The worktree and its branch are kept, since another run lives in it.",
      noWorktree: "Its folder and its branch stay as they are.",
      deletes: (branch: string) => `The branch ${branch} is deleted, since it has no commit left to merge.`,
      keeps: (branch: string) => `The branch ${branch} is kept, with its commits.`,
      teardown: "First run the teardown:",
      noTeardown: "No teardown will run.",
      done: "Finished",
      leave: "Back to the inbox",
    },

    prompts: {
      draft: (files: string) =>
        `Write a commit message for the uncommitted changes in these files, in the style of this repository's log. Do not commit. Answer with the message alone.\n\n${files}`,
      resolve: (base: string, files: string) =>
        `This branch conflicts with \`${base}\` in these files:\n\n${files}\n\nCommit your work if need be, then merge \`${base}\` into this branch. Resolve the conflicts so that the intent of both sides is kept, check the result, and commit the merge. Do not change \`${base}\`, and do not push.`,
      complete: (operation: string) =>
        `A git ${operation} is under way in this checkout. Resolve any conflicts so that the intent of both sides is kept, check the result, and complete it. Do not push.`,
      rejected: (output: string) =>
        `The push of this branch was rejected with the output below. If the remote branch has commits that this one lacks, merge them in. Otherwise tell me the cause. Do not push.\n\n${output}`,
      hook: (hook: string, output: string) =>
        `The ${hook} hook failed with the output below. Mend the cause, without bypassing the hook.\n\n${output}`,
      check: (log: string) => `This check of the pull request failed. Find the cause and mend it.\n\n${log}`,
      comment: (comment: string) =>
        `A reviewer left this comment on the pull request. Address it in the code, or tell me why not.\n\n${comment}`,
    },
  },

  diskUse: {
    title: "Worktrees on disk",
    none: "There is no worktree.",
    noRun: "no run",
    measuring: "Measuring…",
    total: (worktrees: number, size: number) => `${bytes(size)} in ${count(worktrees, "worktree")}.`,
    howToFree: "Finishing a run, in its Changes, removes its worktree.",
  },
};
