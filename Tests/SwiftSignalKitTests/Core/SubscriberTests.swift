import SwiftSignalKit
import Testing

struct SubscriberTests {
    let log = Log()

    @Test func standaloneSubscriberEndsOnce() {
        let subscriber = Subscriber<Int, String>(
            next: { log.add("\($0)") }, error: log.add, completed: { log.add("done") })
        subscriber.putNext(1)
        subscriber.putError("x")
        subscriber.putNext(2)
        subscriber.putCompletion()
        #expect(log.text == "1 x")
        #expect(subscriber.description == "Subscriber<Int, String>")
    }

    @Test func keptObjectIsReleasedAfterTheCleanup() {
        var held: Subscriber<Int, String>?
        let signal = Ints { subscriber in
            held = subscriber
            subscriber.keepAlive(OnDeinit { log.add("freed") })
            return ActionDisposable { log.add("cleanup") }
        }
        signal.start(completed: { log.add("done") })
        held?.putCompletion()
        held?.keepAlive(OnDeinit { log.add("late") })
        #expect(log.text == "done cleanup freed late")
    }

    @Test func handleCanCleanUpAfterTheProducerHasLetGo() {
        func begin() -> Disposable {
            let captured = OnDeinit { log.add("callback") }
            return Ints { subscriber in
                subscriber.keepAlive(OnDeinit { log.add("kept") })
                return ActionDisposable { log.add("cleanup") }
            }.start(next: { _ in captured.touch() })
        }
        begin().dispose()
        #expect(Set(log.value.prefix(2)) == ["callback", "kept"] && log.value.last == "cleanup")
    }

    @Test func endingSentDuringACallbackWaitsBehindEarlierValues() {
        let feed = Feed<String>()
        let watch = Watch(feed.signal) {
            guard $0 == 1 else { return }
            feed.send(2)
            feed.fail("x")
            feed.send(3)
            feed.finish()
        }
        feed.send(1)
        #expect(watch.text == "1 2 error(x)")
    }

    @Test func startVariantsSubscribeAlike() {
        ints(1).startStandalone(next: { log.add("\($0)") })
        ints(2).startStrict(next: { log.add("\($0)") }).dispose()
        ints(3).start { log.add("\($0)") }
        #expect(log.text == "1 2 3")
    }
}
