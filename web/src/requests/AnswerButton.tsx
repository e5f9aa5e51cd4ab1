import type { ComponentProps, JSX } from "preact";
import type { Answering, Verdict } from "./answering";

type Props = { of: Answering; verdict: Verdict } & Pick<
  ComponentProps<"button">,
  "children" | "aria-describedby"
> & {
    tone?: string;
  };

export function AnswerButton({ of: { disabled, answer }, verdict, tone, ...rest }: Props): JSX.Element {
  const kind = tone ?? (verdict.decision === "allow" ? "primary" : "");
  return (
    <button
      {...rest}
      type="button"
      class={`button ${kind}`}
      disabled={disabled}
      onClick={(event) => answer(event, verdict)}
    />
  );
}
