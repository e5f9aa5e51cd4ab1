import { type ComponentProps, type FunctionComponent, h } from "preact";

export type Shape = [tag: string, attributes: Record<string, string>];

/** The build draws each of Lucide's icons with this. Their size and stroke come from `.lucide` in base.css. */
export function icon(shapes: Shape[]): FunctionComponent<ComponentProps<"svg">> {
  return (props) =>
    h(
      "svg",
      {
        ...props,
        class: `lucide ${props.class ?? ""}`,
        viewBox: "0 0 24 24",
        "aria-hidden": props.role ? undefined : true,
      },
      shapes.map(([tag, attributes]) => h(tag, attributes)),
    );
}
