import type { ComponentProps, JSX } from "preact";
import type { Answering, Verdict } from "./answering";

interface Props extends Pick<ComponentProps<"button">, "children" | "aria-describedby"> {
  of: Answering;
  verdict: Verdict;
  tone?: string;
}

export function AnswerButton({ of: { disabled, answer }, verdict, tone, ...rest }: Props): JSX.Element {
  const kind = tone ?? (verdict.decision === "allow" ? "primary" : "");
  const onClick = (event: Event): void => answer(event, verdict);
  return <button {...rest} type="button" class={`button ${kind}`} disabled={disabled} onClick={onClick} />;
}
