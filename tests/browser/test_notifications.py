"""The installed app, and its notifications."""

import json

from playwright.sync_api import expect

from tests.browser.steps import meanwhile
from tests.support.page import button, say, thread
from tests.support.push import PushService
from tests.support.scripts import bash, script
from tests.support.waiting import until

_TAP = """async () => {
    const [notification] = await registration.getNotifications();
    const tap = new NotificationEvent("notificationclick", {notification});
    dispatchEvent(Object.assign(tap, {waitUntil: work => work.catch(() => {})}));
}"""


_SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map(({title, body, data}) => [title, body, data])"""


# Chromium forgets a notification if the list is read while that one is on its way to the screen.
_NOTE_SHOWING = """{
    const show = ServiceWorkerRegistration.prototype.showNotification;
    ServiceWorkerRegistration.prototype.showNotification = async function (...given) {
        await show.apply(this, given);
        self.hasShown = true;
    };
}"""


# Chromium would go to its maker's push service for a subscription.
_SUBSCRIPTION = """PushManager.prototype.subscribe = async () => {
    const subscription = JSON.parse(localStorage.subscription);
    return {toJSON: () => ({endpoint: subscription.endpoint, keys: subscription})};
}"""


# As WebKit answers when no gesture is behind the question.
_NO_PERMISSION = 'Notification.requestPermission = async () => "denied"'


def test_the_app_installs_and_notifies_from_a_tab_or_by_push(service, tab, run, app):
    app.add_init_script(_SUBSCRIPTION)
    app.add_init_script(_NOTE_SHOWING)
    app.goto(f"{service.url}/devices#token={service.secret}")
    devtools, registrations = app.context.new_cdp_session(app), []
    assert devtools.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
    button(app, "Turn on").click()
    expect(app.get_by_text("On while a tab is open")).to_be_visible()
    tab.send(run, script(bash("touch a")))
    until(lambda: app.evaluate("self.hasShown"))
    ((title, body, address),) = until(lambda: app.evaluate(_SHOWN))
    assert (title, body, tab.request(run)["id"] in address) == ("Claude is waiting for you", "", True)

    with PushService() as push:
        app.evaluate("it => localStorage.subscription = it", json.dumps(push.subscription("phone")))
        app.get_by_role("checkbox", name="Show the folder").click()
        expect(app.get_by_text("even while Établi is closed")).to_be_visible()
        tab.answer(run)
        (message,) = until(lambda: push.messages("phone"))
        button(app, "Send a test").click()
        expect(app.get_by_text("Sent", exact=True)).to_be_visible()
        assert push.messages("phone")[-1]["occasion"] == "test"
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"])
    )
    devtools.send("ServiceWorker.enable")
    meanwhile(app, lambda: registrations)
    delivery = {"origin": service.url, "registrationId": registrations[0]["registrationId"]}
    worker = app.context.service_workers[0]
    worker.evaluate(f"() => {_NOTE_SHOWING}")
    devtools.send("ServiceWorker.deliverPushMessage", delivery | {"data": json.dumps(message)})
    until(lambda: worker.evaluate("self.hasShown"))
    until(lambda: app.evaluate(_SHOWN) == [["Claude has finished", message["body"], message["address"]]])

    worker.evaluate(_TAP)
    expect(thread(app)).to_contain_text("RESULT")
    until(lambda: app.evaluate(_SHOWN) == [])
    assert (app.reload().from_service_worker, app.evaluate("caches.keys()")) == (False, [])
    say(app, "seen")
    expect(thread(app)).to_contain_text("echo: seen")


def test_a_subscription_is_renewed_without_asking_for_permission_again(service, app):
    app.add_init_script(_SUBSCRIPTION)
    app.add_init_script(_NO_PERMISSION)
    app.goto(f"{service.url}/devices#token={service.secret}")
    with PushService() as push:
        app.evaluate("it => localStorage.subscription = it", json.dumps(push.subscription("first")))
        button(app, "Turn on").click()
        expect(app.get_by_text("even while Établi is closed")).to_be_visible()
        app.evaluate("it => localStorage.subscription = it", json.dumps(push.subscription("renewed")))
        app.reload()
        until(lambda: "/renewed" in app.evaluate("localStorage['etabli.1.notifications']"))
        button(app, "Send a test").click()
        meanwhile(app, lambda: push.messages("renewed"))
