import { useContext, useEffect, useState } from "preact/hooks";
import { Pane } from "../design/focus";

/** Takes files dropped anywhere on the page but in another pane, and says whether some hover over it. */
export function useDroppedFiles(onDrop: (files: File[]) => void): boolean {
  const pane = useContext(Pane);
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    function follow(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const under = event.target instanceof Element && event.target.closest(".pane, main:not(:has(.pane))");
      const isOurs = pane.current === document || (under || document.querySelector(".pane")) === pane.current;
      const isOver =
        event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
      setHovering(isOurs && isOver);
      if (isOurs && event.type === "drop") onDrop([...event.dataTransfer.files]);
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, follow, { signal: listening.signal });
    return () => listening.abort();
  }, [onDrop, pane]);
  return hovering;
}
