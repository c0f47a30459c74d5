import SignalKitTesting
import SwiftSignalKit
import Testing

@Test func sharedRequestRunsOnce() {
    let clock = VirtualClock()
    let server = clock.cold("--(a|)")
    func fetchProfile() -> Signal<String, NoError> { server.signal }
    var shown: [String] = []
    let (showName, showAvatar) = ({ shown.append($0) }, { shown.append($0) })

    let profile = fetchProfile() |> share(replay: 1)
    profile.start(next: showName)
    profile.start(next: showAvatar)  // joins the request that is under way

    clock.runUntilIdle()
    #expect(shown == ["a", "a"] && server.subscriptions.count == 1)
}

@Test func readableState() {
    let unread = ValuePromise(0)
    unread.modify { $0 + 1 }
    #expect(unread.value == 1)
}

@Test func floodedQueueGetsTheNewestValue() {
    let clock = VirtualClock()
    let progress = Signal.sequence(1...100)
    var skipped = 0
    clock.takeOverSharedQueues {
        let frames = progress |> buffer(.latestOnly, on: .mainQueue(), onDrop: { _ in skipped += 1 })
        clock.expect(frames, "(z|)", values: ["z": 100])
    }
    #expect(skipped == 99)
}

/// Also shows that a long pipeline with ordinary closures type-checks as one expression.
@Test func fifteenOperators() {
    let clock = VirtualClock()
    let queue = clock.queue()
    let signal =
        Signal.sequence(1...20) |> map { $0 + 1 } |> filter { $0 > 0 } |> scan(0, +) |> distinctUntilChanged |> skip(1)
        |> take(10) |> map { $0 * 2 } |> filter { $0 != 4 } |> startWith(0) |> debounce(0.3, queue: queue)
        |> throttle(interval: 1, queue: queue) |> mapToSignal { .single($0) } |> map { "\($0)" } |> share(replay: 1)
        |> deliverOn(queue)
    clock.expect(signal, "(a|)", values: ["a": "154"])
}
