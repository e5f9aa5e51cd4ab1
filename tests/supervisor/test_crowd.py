from etabli.supervisor.runs.crowd import Crowd


class Paced:
    rest = None

    def set_rest(self, seconds):
        self.rest = seconds


def test_runs_gather_their_tokens_only_while_many_work_and_never_for_long():
    crowd, runs = Crowd(cores=2), [Paced() for _ in range(200)]

    def rests_with(working):
        for number, run in enumerate(runs):
            crowd.note(run, is_working=number < working)
        return {run.rest for run in runs[:working]}

    assert [rests_with(count) for count in (12, 13, 200, 25, 1)] == [{0}, {0.05}, {0.25}, {0.12}, {0}]
