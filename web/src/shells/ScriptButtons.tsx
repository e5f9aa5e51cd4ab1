import { Play } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../design/buttons";
import { t } from "../wording/shells";
import type { Scripts } from "./useScripts";

export function ScriptButtons({ of: scripts, tone }: { of: Scripts; tone?: string }): JSX.Element {
  return (
    <>
      {scripts.all.map(({ name, value }) => (
        <Button
          key={name}
          tone={tone}
          icon={Play}
          label={name}
          aria-label={t.shells.run(name)}
          title={value}
          onClick={() => scripts.run(name)}
        />
      ))}
    </>
  );
}
