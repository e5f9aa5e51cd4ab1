import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Comments } from "./comments/Comments";
import type { ReadFiles } from "./ReadFiles";

/** What the parts of a review share. It outlasts a file that is scrolled out of the window. */
export interface Reviewing {
  comments: Comments;
  files: ReadFiles;
}

export const ReviewingContext = createContext(undefined as unknown as Reviewing);
export const useReviewing = (): Reviewing => useContext(ReviewingContext);
