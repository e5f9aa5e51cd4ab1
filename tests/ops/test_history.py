import json

from tests.support.transcripts import SESSION, assistant, chat, store, user


def test_search_and_usage_need_no_service_and_see_each_change(instance):
    assert (instance.json("search", "any"), instance.json("usage")["output_tokens"]) == ([], 0)
    store(
        instance,
        [user("u", None, "Un café --noir\x1b[2J"), assistant("a", "u", "Oui", tokens=1234, model="novel")],
    )
    (match,) = instance.json("search", "CAFE")
    assert (match["session"], match["cwd"]) == (SESSION, "/work")
    assert "Un café --noir<U+001B>[2J" in instance.run("search", "--", "--noir")
    assert instance.run("search", "cafe", "--project", "/other") == "No match."
    assert instance.json("usage")["output_tokens"] == 1234
    assert instance.run("usage").split("TOTAL")[1].split()[:5] == ["0", "1,234", "0", "0", "unknown"]
    assert "no text" in instance.refused("search", " ")
    assert "500 characters at most" in instance.refused("search", "a" * 501)
    assert "--days: must be a whole number from 1" in instance.refused("usage", "--days", 0)
    assert "--limit: must be a whole number from 1 to 5,000" in instance.refused(
        "search", "a", "--limit", 5001
    )


def test_several_commands_and_the_service_share_one_index(service, tab):
    for number in range(20):
        store(service, chat(100), f"session-{number}")
    searches = [service.spawn("search", '"Answer 99"', "--json") for _ in range(3)]
    tab.call("list_projects")
    assert [len(json.loads(each.communicate()[0])) for each in searches] == [20] * 3
    assert len(list(service.state.glob("history-*.db"))) == 1
