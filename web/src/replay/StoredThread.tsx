import { FileX, MessageSquareDashed } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Loading, Placeholder } from "../design/Placeholder";
import { whyUnread } from "../design/sentenceOf";
import { AT_REST, type Setting, ThreadSetting } from "../items/setting";
import { useRewind } from "../review/rewind/useRewind";
import type { Stored } from "../service/useStored";
import { Thread } from "../thread/Thread";
import { useFollowing } from "../thread/useFollowing";
import { t } from "../wording/replay";

interface Props {
  stored: Stored;
  found?: Setting["found"];
  /** Whether someone is at work in it. */
  working?: boolean;
}

export function StoredThread({
  stored: { pages, facts, failure },
  found,
  working = false,
}: Props): JSX.Element {
  const following = useFollowing();
  const [onRewind, forkDialog] = useRewind({ session: null, cwd: null, ...facts, pages });
  const setting = useMemo<Setting | undefined>(
    () => facts && { ...AT_REST, ...facts, found, onRewind: facts.can_fork === false ? undefined : onRewind },
    [facts, found, onRewind],
  );
  if (setting) {
    return (
      <ThreadSetting.Provider value={setting}>
        <Thread
          pages={pages}
          following={following}
          working={working}
          empty={<Placeholder icon={MessageSquareDashed} title={t.replay.empty} />}
        />
        {forkDialog}
      </ThreadSetting.Provider>
    );
  }
  if (!failure) return <Loading />;
  return (
    <Placeholder icon={FileX} title={t.replay.unavailable}>
      <p>{whyUnread(failure)}</p>
    </Placeholder>
  );
}
