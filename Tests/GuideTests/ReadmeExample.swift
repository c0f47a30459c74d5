import SignalKitTesting
import SwiftSignalKit
import Testing

@Test func readmeExample() {
    let clock = VirtualClock()
    var shown: [String] = []
    func search(_ text: String) -> Signal<String, NoError> { .single("results for \(text)") }
    func show(_ results: String) { shown.append(results) }

    clock.takeOverSharedQueues {
        let query = ValuePromise("", ignoreRepeated: true)
        let results =
            query.get()
            |> filter { $0.count >= 3 }
            |> mapToSignal { search($0) |> delay(0.3, queue: .mainQueue()) }  // a new query cancels the old one
            |> deliverOnMainQueue
        let subscription = results.start(next: show)
        query.set("swift")

        clock.runUntilIdle()
        subscription.dispose()
    }
    #expect(shown == ["results for swift"])
}
