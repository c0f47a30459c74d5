import Foundation
import SwiftSignalKit
import Testing

/// Behaviour that existing callers rely on.
struct CompatibilityTests {
    /// A signal does nothing until started, runs afresh for each start, and delivers before start returns.
    @Test func signalIsColdAndSynchronous() {
        let runs = Shared(0)
        let signal =
            Ints { subscriber in
                subscriber.putNext(runs.bump())
                subscriber.putCompletion()
                return EmptyDisposable
            } |> map { $0 * 10 }
        #expect(runs.value == 0)
        #expect(Watch(signal).text == "10 done")
        #expect(Watch(signal).text == "20 done")
    }

    /// Dropping a disposable, or a container of disposables, cancels nothing.
    @Test func droppedDisposableDoesNotCancel() {
        let feed = Feed<String>()
        let log = Log()
        _ = (feed.signal |> map { $0 } |> mapToSignal { Ints.single($0) }).start(next: { log.add("a\($0)") })
        MetaDisposable().set(feed.signal.start(next: { log.add("b\($0)") }))
        DisposableSet().add(feed.signal.start(next: { log.add("c\($0)") }))
        _ = ActionDisposable { log.add("disposed") }
        feed.send(1)
        #expect(log.text == "a1 b1 c1")
    }

    /// Nothing is delivered after the first error or completion.
    @Test func nothingFollowsTheEnd() {
        #expect(
            Watch(
                Ints {
                    $0.putNext(1)
                    $0.putCompletion()
                    $0.putNext(2)
                    $0.putError("x")
                    return EmptyDisposable
                }
            ).text == "1 done")
        #expect(
            Watch(
                Ints {
                    $0.putError("x")
                    $0.putNext(2)
                    $0.putCompletion()
                    return EmptyDisposable
                }
            ).text == "error(x)")
    }

    /// The final callback runs first, then the source is disposed, both before the call that ended it returns.
    @Test func finalCallbackPrecedesDisposal() {
        let log = Log()
        var sink: Subscriber<Int, String>?
        let signal =
            Ints {
                sink = $0
                return ActionDisposable { log.add("disposed") }
            } |> map { $0 }
        _ = signal.start(completed: { log.add("done") })
        sink?.putCompletion()
        _ = signal.start(error: { log.add($0) })
        sink?.putError("error")
        _ = Ints {
            $0.putCompletion()
            return ActionDisposable { log.add("disposed") }
        }.start(completed: { log.add("done") })
        #expect(log.text == "done disposed error disposed done disposed")
    }

    /// Disposing from inside a callback releases the source at once and calls no further callback.
    @Test func disposeInsideCallback() {
        let feed = Feed<String>()
        let handle = MetaDisposable()
        let watch = Watch(feed.signal |> map { $0 }) { _ in
            handle.dispose()
            #expect(feed.live == 0, "subscriptions")
        }
        handle.set(watch.handle)
        feed.send(1, 2)
        feed.finish()
        #expect(watch.text == "1")
    }

    /// dispose() does not wait for a callback that is running on another thread.
    @Test func disposeDoesNotWaitForCallback() {
        let feed = Feed<String>()
        let pause = Pause()
        let watch = Watch(feed.signal |> map { $0 }) { _ in pause.hold() }
        pause.race({ feed.send(1, 2) }, { watch.handle.dispose() })
        #expect(watch.text == "1")
    }

    /// Two threads whose callbacks each send to the other's promise do not deadlock.
    @Test func crossedSendsDoNotDeadlock() {
        let a = ValuePromise<Int>()
        let b = ValuePromise<Int>()
        let inA = Flag()
        let inB = Flag()
        let first = Watch(a.get()) {
            if $0 == 1 {
                inA.fire()
                inB.wait("the other thread")
                b.set(2)
            }
        }
        let second = Watch(b.get()) {
            if $0 == 1 {
                inB.fire()
                inA.wait("the other thread")
                a.set(2)
            }
        }
        for thread in [spawn { a.set(1) }, spawn { b.set(1) }] { thread.wait("set to return") }
        #expect([first.text, second.text] == ["1 2", "1 2"])
    }

    /// What the callbacks capture is released on completion, error or disposal, even if the handle is kept.
    @Test func callbacksAreReleasedAtTheEnd() {
        for ending in 0..<3 {
            let feed = Feed<String>()
            let freed = Shared(0)
            func begin() -> Disposable {
                let object = OnDeinit { freed.bump() }
                return (feed.signal |> mapToSignal { Ints.single($0) }).start(next: { _ in object.touch() })
            }
            let handle = begin()
            feed.send(1)
            #expect(freed.value == 0)
            if ending == 0 { feed.finish() } else if ending == 1 { feed.fail("x") } else { handle.dispose() }
            withExtendedLifetime(handle) { #expect(freed.value == 1, "ending \(ending)") }
        }
    }

    /// An input that ends is cleaned up then, although the subscription as a whole goes on.
    @Test func endedInputIsCleanedUpEarly() {
        let shapes: [(Ints) -> Ints] = [
            { $0 |> then(.never()) },
            { combineLatest($0, Ints.never()) |> map { $0.0 } },
            { inner in emitting([1], before: Ints.never()) |> mapToSignal { _ in inner } },
            { $0 |> mapToQueue { _ in Ints.never() } },
        ]
        for (index, shape) in shapes.enumerated() {
            let feed = Feed<String>()
            let cleanups = Shared(0)
            let watch = Watch(shape(feed.signal |> afterDisposed { cleanups.bump() }))
            feed.send(1)
            feed.finish()
            #expect(cleanups.value == 1, "shape \(index)")
            watch.handle.dispose()
            #expect(cleanups.value == 1, "shape \(index), disposed")
        }
    }

    /// MetaDisposable disposes what it replaces and, once disposed, whatever it is given.
    @Test func metaDisposableReplaces() {
        let meta = MetaDisposable()
        let items = [Counting(), Counting(), Counting()]
        meta.set(items[0])
        meta.set(items[1])
        #expect(items.map { $0.calls.value } == [1, 0, 0])
        meta.dispose()
        meta.dispose()
        meta.set(items[2])
        #expect(items.map { $0.calls.value } == [1, 1, 1])
    }

    /// DisposableSet disposes in order of addition, skips what was removed, and disposes late additions at once.
    @Test func disposableSetKeepsOrder() {
        let set = DisposableSet()
        let log = Log()
        let items = (0..<8).map { index in ActionDisposable { log.add("\(index)") } }
        items.prefix(7).forEach(set.add)
        set.remove(items[1])
        #expect(log.text == "")
        set.dispose()
        set.add(items[7])
        #expect(log.text == "0 2 3 4 5 6 7")
    }

    /// On its own queue, async and sync run inline, while justDispatch always waits its turn.
    @Test func queueAsyncIsInlineWhenCurrent() {
        for queue in [Queue(), Queue.mainQueue()] {
            let log = Log()
            let done = Flag()
            #expect(!queue.isCurrent(), "current on a foreign thread")
            queue.async {
                queue.justDispatch {
                    log.add("later")
                    done.fire()
                }
                queue.async { log.add("async") }
                queue.sync { log.add("sync") }
                log.add("end")
            }
            done.wait("the queue")
            #expect(log.text == "async sync end later")
        }
    }

    /// deliverOn and runOn add no hop when already on the queue with nothing pending.
    @Test func deliverOnIsInlineWhenCurrent() {
        let done = Flag()
        Queue.mainQueue().async {
            #expect(Watch(Ints.single(1) |> deliverOnMainQueue).text == "1 done")
            #expect(Watch(Ints.single(2) |> runOn(Queue.mainQueue())).text == "2 done")
            done.fire()
        }
        done.wait("the main queue")
    }

    /// On a serial queue, events keep their place among other signals' events and plain blocks.
    @Test func deliverOnKeepsItsPlaceOnTheQueue() {
        for (queue, direct) in [(Queue(), false), (Queue(), true), (Queue.mainQueue(), true)] {
            let a = ValuePipe<Int>()
            let b = ValuePipe<Int>()
            let log = Log()
            let pause = Pause()
            let done = Flag()
            let native = direct ? queue.queue : nil
            _ = (a.signal() |> deliverOn(queue)).start(next: { log.add("a\($0)") })
            _ = (b.signal() |> deliverOn(queue)).start(next: { log.add("b\($0)") })
            queue.async { pause.hold() }
            a.putNext(1)
            b.putNext(1)
            a.putNext(2)
            if let native { native.async { log.add("block") } } else { queue.async { log.add("block") } }
            a.putNext(3)
            queue.async { done.fire() }
            pause.opened.fire()
            done.wait("the queue")
            #expect(log.text == "a1 b1 a2 block a3")
        }
    }

    /// A Promise replays its latest value and does not complete when its signal does.
    @Test func promiseReplaysLatestValue() {
        let promise = Promise<Int>()
        let early = Watch(promise.get())
        promise.set(emitting([1, 2], before: .complete()))
        #expect(early.text == "1 2")
        #expect(Watch(promise.get()).text == "2")
        #expect(Watch(Promise<Int?>(nil).get()).text == "nil")
    }

    /// Promise.set forgets the stored value and disposes the previous signal; so does the promise's deinit.
    @Test func promiseSetReplacesItsSignal() {
        let old = Feed<NoError>()
        let new = Feed<NoError>()
        var promise: Promise<Int>? = Promise()
        promise?.set(old.signal)
        old.send(1)
        promise?.set(new.signal)
        #expect(current(promise!.get()) == nil)
        #expect(old.live == 0 && new.live == 1)
        promise = nil
        #expect(new.live == 0)
    }

    /// A promise can be read synchronously from inside one of its own callbacks.
    @Test func promiseIsReadableInsideItsCallback() {
        let promise = ValuePromise(0)
        let log = Log()
        _ = promise.get().start(next: { _ in log.add("\(current(promise.get()) ?? -1)") })
        promise.set(1)
        #expect(log.text == "0 1")
    }

    /// A promise can be read synchronously while another thread is stuck in one of its callbacks.
    @Test func promiseIsReadableDuringSlowCallback() {
        let promise = Promise(0)
        let pause = Pause()
        _ = Watch(promise.get()) { if $0 == 1 { pause.hold() } }
        pause.race({ promise.set(.single(1)) }, { #expect(current(promise.get()) == 1) })
    }

    /// ValuePromise drops repeats only when asked to.
    @Test func valuePromiseIgnoreRepeated() {
        for (promise, expected) in [(ValuePromise(1), "1 1 2 2 1"), (ValuePromise(1, ignoreRepeated: true), "1 2 1")] {
            let watch = Watch(promise.get())
            [1, 2, 2, 1].forEach(promise.set)
            #expect(watch.text == expected)
        }
    }

    /// ValuePipe replays nothing and calls its subscribers in the order they subscribed.
    @Test func valuePipeKeepsSubscriberOrder() {
        let pipe = ValuePipe<Int>()
        let log = Log()
        pipe.putNext(0)
        let handles = ["a", "b", "c", "d", "e"].map { name in pipe.signal().start(next: { log.add("\(name)\($0)") }) }
        handles[1].dispose()
        pipe.putNext(1)
        #expect(log.text == "a1 c1 d1 e1")
    }

    /// mapToSignal starts the new inner signal before disposing the old one, so shared resources stay open.
    @Test func switchStartsNewBeforeDisposingOld() {
        let outer = Feed<String>()
        let log = Log()
        _ = Watch(
            outer.signal
                |> mapToSignal { value in
                    Ints { _ in
                        log.add("start\(value)")
                        return ActionDisposable { log.add("stop\(value)") }
                    }
                })
        outer.send(1, 2)
        #expect(log.text == "start1 start2 stop1")
    }

    /// mapToSignal completes only when both the outer signal and the latest inner signal have.
    @Test func switchWaitsForInnerSignal() {
        let outer = Feed<String>()
        let inner = Feed<String>()
        let watch = Watch(outer.signal |> mapToSignal { _ in inner.signal })
        outer.send(1)
        outer.finish()
        inner.send(5)
        #expect(watch.text == "5")
        inner.finish()
        #expect(watch.text == "5 done")
    }

    /// mapToQueue runs every inner signal in turn; mapToThrottled keeps only the newest waiting one.
    @Test func queueAndThrottleRunOneAtATime() {
        let outer = Feed<String>()
        let inner = Feed<String>()
        let queued = Watch(outer.signal |> mapToQueue { emitting([$0], before: inner.signal) })
        let throttled = Watch(outer.signal |> mapToThrottled { emitting([$0], before: inner.signal) })
        outer.send(1, 2, 3)
        outer.finish()
        #expect([queued.text, throttled.text] == ["1", "1"])
        for _ in 0..<3 { inner.finish() }
        #expect([queued.text, throttled.text] == ["1 2 3 done", "1 3 done"])
    }

    /// combineLatest waits for a value from every input, completes when all have, and gives [] for no inputs.
    @Test func combineLatestWaitsForAll() {
        let a = Feed<String>()
        let b = Feed<String>()
        let watch = Watch(combineLatest(a.signal, b.signal))
        a.send(1, 2)
        b.send(3)
        a.finish()
        b.send(4)
        b.finish()
        #expect(watch.text == "(2,3) (2,4) done")
        #expect(Watch(combineLatest([Ints]())).text == "[] done")
    }

    /// take completes with its last value and releases the source; then and catch continue with the next signal.
    @Test func takeThenCatch() {
        let feed = Feed<String>()
        let watch = Watch(feed.signal |> take(2) |> then(.fail("x")) |> `catch` { _ in Ints.single(9) })
        feed.send(1, 2, 3)
        #expect(watch.text == "1 2 9 done")
        #expect(feed.live == 0)
    }
}
