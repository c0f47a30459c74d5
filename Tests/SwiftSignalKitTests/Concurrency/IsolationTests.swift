import Dispatch
import Observation
import SignalKitTesting
import SwiftSignalKit
import Testing

private actor Counter {
    nonisolated let queue: Queue
    var count = 0

    init(queue: Queue) { self.queue = queue }

    nonisolated var unownedExecutor: UnownedSerialExecutor { queue.asUnownedSerialExecutor() }

    @discardableResult
    func bump() -> Bool {
        count += 1
        return queue.isCurrent()
    }
}

struct IsolationTests {
    @MainActor @Test func startOnMainRunsItsCallbacksOnTheMainActor() async {
        var log: [String] = []
        await withCheckedContinuation { continuation in
            (emitting([1], before: Ints.fail("x")) |> runOn(Queue())).startOnMain(
                next: {
                    MainActor.preconditionIsolated()
                    log.append("\($0)")
                },
                error: {
                    log.append($0)
                    continuation.resume()
                })
        }
        ints().startOnMain(completed: { log.append("inline") })
        #expect(log == ["1", "x", "inline"])
    }

    @MainActor @Test func plainClosureFromTheMainActorRunsOnAnotherQueue() async throws {
        let queue = Queue()
        #expect(try await (ints(1) |> deliverOn(queue) |> map { _ in queue.isCurrent() }).firstValue())
    }

    @Test func actorAndBlocksShareAQueue() async {
        let counter = Counter(queue: Queue())
        #expect(await counter.bump())
        counter.queue.async { counter.assumeIsolated { _ = $0.bump() } }
        #expect(await counter.count == 2)
    }

    @Test func actorOnAConcurrentQueueIsStillSerial() async {
        let counter = Counter(queue: Queue(queue: DispatchQueue(label: "", attributes: .concurrent)))
        await withTaskGroup { group in
            for _ in 0..<8 { group.addTask { for _ in 0..<500 { await counter.bump() } } }
        }
        #expect(await counter.count == 4000)
    }
}

@available(macOS 14.0, iOS 17.0, *)
@MainActor @Observable private final class Draft {
    var title = "a"
    var body = ""
}

@MainActor
struct ObservationTests {
    let clock = VirtualClock()

    @available(macOS 14.0, iOS 17.0, *)
    @Test func expressionIsSentNowAndOnceATurn() {
        clock.takeOverSharedQueues {
            let draft = Draft()
            let recorder = clock.record(Signal.observing { draft.title })
            #expect(recorder.values == ["a"])
            for change in [
                { (draft.title, draft.title) = ("b", "c") }, { draft.body = "unread" }, { draft.title = "d" },
            ] {
                change()
                clock.runUntilIdle()
            }
            recorder.dispose()
            draft.title = "e"
            clock.runUntilIdle()
            #expect(recorder.values == ["a", "c", "d"])
        }
    }

    @available(macOS 14.0, iOS 17.0, *)
    @Test func disposalReleasesTheObservedObject() {
        expectNoLeaks { check in
            let draft = check.track(Draft())
            Signal.observing { draft.title }.start().dispose()
        }
    }

    @available(macOS 14.0, iOS 17.0, *)
    @Test func holderNotifiesItsReadersAndUnsubscribesWhenFreed() {
        let (feed, changes) = (Feed<NoError>(), Shared(0))
        var holder: ObservedSignal<Int>? = ObservedSignal(emitting([1], before: feed.signal), initial: 0)
        #expect(
            withObservationTracking {
                holder?.value
            } onChange: {
                changes.bump()
            } == 1)
        feed.send(2)
        #expect(holder?.value == 2 && changes.value == 1)
        holder = nil
        #expect(feed.live == 0)
    }
}
