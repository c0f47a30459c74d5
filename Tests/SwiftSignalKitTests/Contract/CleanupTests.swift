import Foundation
import SwiftSignalKit
import Testing

/// Disposal and memory.
struct CleanupTests {
    /// Nothing is delivered once dispose() has been called, not even what the source emits while it shuts down.
    @Test func nothingIsDeliveredDuringDispose() {
        let watch = Watch(
            Ints { subscriber in
                ActionDisposable {
                    subscriber.putNext(1)
                    subscriber.putCompletion()
                }
            })
        watch.handle.dispose()
        #expect(watch.text == "")
    }

    /// The disposable that a source returns is disposed exactly once.
    @Test func sourceIsDisposedExactlyOnce() {
        let resource = Counting()
        var sink: Subscriber<Int, String>?
        let watch = Watch(
            Ints {
                sink = $0
                return resource
            } |> map { $0 })
        sink?.putCompletion()
        watch.handle.dispose()
        watch.handle.dispose()
        #expect(resource.calls.value == 1)
    }

    /// DisposableDict.set(nil) disposes the entry once and removes it.
    @Test func disposableDictSetNilRemoves() {
        let dictionary = DisposableDict<String>()
        let item = Counting()
        dictionary.set(item, forKey: "key")
        dictionary.set(nil, forKey: "key")
        dictionary.set(nil, forKey: "key")
        dictionary.dispose()
        #expect(item.calls.value == 1)
    }

    /// An object that disposes its subscription in deinit can be released by that subscription's failure.
    @Test func deinitMayDisposeItsSubscription() {
        let feed = Feed<String>()
        let freed = Flag()
        func begin() {
            let handle = MetaDisposable()
            let owner = OnDeinit {
                handle.dispose()
                freed.fire()
            }
            handle.set(feed.signal.start(next: { _ in owner.touch() }))
        }
        begin()
        expectReturn("putError") { feed.fail("x") }
        freed.wait("the owner's deinit")
    }

    /// The deinit of a value that a promise lets go of may use that promise.
    @Test func deinitMayUseItsPromise() {
        let promise = Promise<OnDeinit?>()
        let freed = Flag()
        func store() {
            promise.set(
                .single(
                    OnDeinit {
                        _ = current(promise.get())
                        freed.fire()
                    }))
        }
        store()
        expectReturn("set") { promise.set(.single(nil)) }
        freed.wait("the value's deinit")
    }

    /// feedbackLoop releases its closures when it ends.
    @Test func feedbackLoopDoesNotLeak() {
        let freed = Shared(0)
        func run() {
            let object = OnDeinit { freed.bump() }
            let loop: Ints = feedbackLoop(
                once: { (_: SignalFeedbackLoopState<Int>) -> Ints? in
                    object.touch()
                    return nil
                }, reduce: +)
            loop.start().dispose()
        }
        for _ in 0..<100 { run() }
        #expect(freed.value == 100, "objects freed")
    }

    /// Multicast runs one subscription per key, and disposes it when the last subscriber leaves.
    @Test func multicastSharesOneSubscription() {
        let multicast = Multicast<Int>()
        let feed = Feed<NoError>()
        let watches = (0..<3).map { _ in Watch(multicast.get(key: "key", signal: feed.signal)) }
        feed.send(1)
        #expect(watches.map { $0.text } == ["1", "1", "1"])
        watches.forEach { $0.handle.dispose() }
        #expect(feed.starts == 1 && feed.live == 0, "started and still running")
    }
}
