import Foundation
import SwiftSignalKit
import Testing

/// The tests that need real queues and real time. They wait for events and never assume an upper bound.
struct QueueTests {
    let log = Log()

    @Test func ownQueueIsCurrentInEveryBlockThatRunsOnIt() {
        let (queue, other) = (Queue(), Queue())
        let targeting = DispatchQueue(label: "child", target: queue.queue)
        #expect(!queue.isCurrent())
        #expect(queue.queue.sync { queue.isCurrent() } && targeting.sync { queue.isCurrent() })
        queue.sync { other.sync { log.add("\(queue.isCurrent()) \(other.isCurrent())") } }
        #expect(log.text == "false true")
    }

    @Test func wrappedAndGlobalQueuesAreNeverCurrent() {
        for queue in [
            Queue(queue: DispatchQueue(label: "serial")), .concurrentDefaultQueue(), .concurrentBackgroundQueue(),
        ] {
            queue.sync { log.add("\(queue.isCurrent())") }
        }
        #expect(log.text == "false false false")
        #expect(
            Queue.mainQueue() === Queue.mainQueue() && Queue.concurrentDefaultQueue() === Queue.concurrentDefaultQueue()
        )
    }

    @MainActor @Test func mainQueueIsCurrentOnTheMainActor() {
        #expect(Queue.mainQueue().isCurrent())
    }

    @Test func everyWayToSubmitKeepsItsPlaceAmongEvents() {
        let (queue, pipe, pause) = (Queue(), ValuePipe<String>(), Pause())
        (pipe.signal() |> deliverOn(queue)).start(next: log.add)
        queue.async(pause.hold)
        pipe.putNext("1")
        queue.justDispatchWithQoS(qos: .userInitiated) { log.add("qos") }
        pipe.putNext("2")
        queue.queue.async { [log] in log.add("direct") }
        pipe.putNext("3")
        pause.opened.fire()
        queue.sync {}
        #expect(log.text == "1 qos 2 direct 3")
    }

    @Test func concurrentQueueWaitsForASlowCallback() {
        let (feed, pause) = (Feed<String>(), Pause())
        let queue = DispatchQueue(label: "concurrent", attributes: .concurrent)
        let watch = Watch(feed.signal |> deliverOn(Queue(queue: queue)) |> beforeNext { if $0 == 1 { pause.hold() } })
        feed.send(1)
        pause.reached.wait()
        feed.send(2, 3)
        feed.finish()
        queue.sync {}
        pause.opened.fire()
        #expect(watch.finalText() == "1 2 3 done")
    }

    @Test func timerFiresOnAQueueThatEventsNeverLeaveIdle() {
        let (queue, feed, fired) = (Queue(), Feed<String>(), Flag())
        let handle = (feed.signal |> deliverOn(queue)).start(next: { feed.send($0) })
        queue.async {
            // Two events that are waiting make each later one wait too.
            expectReturn("send") { feed.send(1, 2, 3) }
        }
        let timer = SwiftSignalKit.Timer(timeout: 0.01, repeat: false, completion: fired.fire, queue: queue)
        timer.start()
        withExtendedLifetime(timer) { fired.wait("the timer") }
        handle.dispose()
    }

    @Test func realWaitsAreNeverEarly() {
        let queue = Queue()
        let after = Ints { subscriber in
            queue.after(0.03, subscriber.putCompletion)
            return EmptyDisposable
        }
        let waits = [
            after, ints() |> delay(0.03, queue: queue), ints() |> suspendAwareDelay(0.03, queue: queue),
            .never() |> timeout(0.03, queue: queue, alternate: ints()),
        ]
        for wait in waits {
            let start = DispatchTime.now()
            #expect(Watch(wait |> beforeCompleted { log.add("\(queue.isCurrent())") }).finalText() == "done")
            #expect(DispatchTime.now() >= start + 0.029)
        }
        #expect(log.text == "true true true true")
    }

    @Test(arguments: [-1, .nan, -.infinity, .infinity, 1e300, 3e9, .leastNonzeroMagnitude])
    func oddTimesAreSafeOnRealQueues(time: Double) {
        let (queue, ticks) = (Queue(), Flag())
        let timer = SwiftSignalKit.Timer(timeout: time, repeat: true, completion: ticks.fire, queue: queue)
        timer.start()
        queue.after(time) {}
        let watches = [delay(time, queue: queue), suspendAwareDelay(time, granularity: time, queue: queue)]
            .map { Watch($0(ints(1))) }
        if time > 1 {
            queue.sync {}
            #expect(watches.map(\.text) == ["", ""])
        } else {
            for _ in 0..<3 { ticks.wait("a tick") }
            #expect(watches.map { $0.finalText() } == ["1 done", "1 done"])
        }
        timer.invalidate()
        for watch in watches { watch.handle.dispose() }
    }
}
