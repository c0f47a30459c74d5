import Foundation
import SwiftSignalKit
import Testing

struct ThreadPoolTests {
    let log = Log()
    let done = Flag()

    @Test(arguments: [Int.min, 0, 1])
    func tasksOutliveADroppedPool(threadCount: Int) {
        let pause = Pause()
        do {
            let pool = ThreadPool(threadCount: threadCount, threadPriority: .nan)
            pool.addTask(ThreadPoolTask { _ in pause.hold() })
            for index in 0..<3 { pool.addTask(ThreadPoolTask { _ in log.add("\(index)") }) }
            pool.addTask(ThreadPoolTask { _ in done.fire() })
        }
        pause.opened.fire()
        done.wait()
        #expect(log.text == "0 1 2")
    }

    @Test(arguments: [3, Int.max])
    func threadsRunSideBySideAndKnowTheirPool(threadCount: Int) {
        let pool = ThreadPool(threadCount: threadCount, threadPriority: 7)
        let other = ThreadPool(threadCount: 1, threadPriority: 0)
        let pause = Pause()
        for _ in 0..<3 {
            pool.addTask(
                ThreadPoolTask { _ in
                    log.add("\(pool.isCurrentThreadInPool() && !other.isCurrentThreadInPool())")
                    pause.hold()
                })
        }
        for _ in 0..<3 { pause.reached.wait() }
        for _ in 0..<3 { pause.opened.fire() }
        #expect(log.text == "true true true" && !pool.isCurrentThreadInPool())
    }

    @Test func lanesTakeTurns() {
        let (pool, pause) = (ThreadPool(threadCount: 1, threadPriority: 0.5), Pause())
        let (a, b) = (pool.nextQueue(), pool.nextQueue())
        pool.addTask(ThreadPoolTask { _ in pause.hold() })
        for (name, lane) in [("a", a), ("b", b)] {
            for index in 0..<2 { lane.addTask(ThreadPoolTask { _ in log.add("\(name)\(index)") }) }
        }
        b.addTask(ThreadPoolTask { _ in done.fire() })
        pause.opened.fire()
        done.wait()
        #expect(log.text == "a0 b0 a1 b1" && a == a && a != b)
    }

    @Test func taskRunsUntilCancelledAndCanPoll() {
        var task: ThreadPoolTask?
        task = ThreadPoolTask { state in
            if log.value.count == 1 { task?.cancel() }
            log.add("\(state.cancelled.with { $0 })")
        }
        for _ in 0..<3 { task?.execute() }
        #expect(log.text == "false true")
    }

    @Test func operatorsUseThePoolAndDisposalCancelsAWaitingStart() {
        let (pool, pause, feed) = (ThreadPool(threadCount: 1, threadPriority: 0.5), Pause(), Feed<String>())
        pool.addTask(ThreadPoolTask { _ in pause.hold() })
        (feed.signal |> runOn(pool)).start().dispose()
        let watches = [runOn(pool), deliverOn(pool)].map {
            Watch($0(ints(1)) |> map { _ in pool.isCurrentThreadInPool() })
        }
        pause.opened.fire()
        #expect(watches.map { $0.finalText() } == ["true done", "true done"] && feed.starts == 0)
    }
}
