import { createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { useService } from "../service/context";
import { Comments } from "./comments/Comments";
import { ReadFiles } from "./ReadFiles";

/** What the parts of a review share. It outlasts a file that is scrolled out of the window. */
export interface Reviewing {
  comments: Comments;
  files: ReadFiles;
}

export const ReviewingContext = createContext(undefined as unknown as Reviewing);
export const useReviewing = (): Reviewing => useContext(ReviewingContext);

/** A run's comments and viewed marks. They are stored under its `work` id, which survives a move or a rewind. */
export function useReviewingOf(work: string): Reviewing {
  const { store } = useService();
  return useMemo(
    () => ({
      comments: new Comments(store, `review.${work}`),
      files: new ReadFiles(store, `viewed.${work}`),
    }),
    [store, work],
  );
}
