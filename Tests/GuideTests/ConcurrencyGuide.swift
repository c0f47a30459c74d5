import Observation
import SwiftSignalKit
import Testing

@Test func signalsInAsyncCode() async throws {
    let unread = ValuePromise(3)
    var seen: [Int] = []

    let now = try await unread.get().firstValue()
    for await count in unread.get().values(buffering: .newest(1)) {
        seen.append(count)
        if count == 0 { break }
        unread.set(count - 1)
    }

    #expect(now == 3 && seen == [3, 2, 1, 0])
}

@Test func asyncCodeInSignals() async throws {
    @Sendable func currentUser() async throws -> String { "ada" }
    @Sendable func avatar(of user: String) async throws -> String { "\(user).png" }

    let picture = Signal.awaiting { try await currentUser() } |> mapAsyncLatest { try await avatar(of: $0) }

    #expect(try await picture.firstValue() == "ada.png")
}

actor Store {
    nonisolated let queue = Queue()
    nonisolated var unownedExecutor: UnownedSerialExecutor { queue.asUnownedSerialExecutor() }

    func isOnQueue() -> Bool { queue.isCurrent() }
}

@Test func actorOnAQueue() async {
    #expect(await Store().isOnQueue())
}

@available(macOS 14.0, iOS 17.0, *)
@MainActor @Observable private final class Draft {
    var text = "Hello"
}

@available(macOS 14.0, iOS 17.0, *)
@MainActor @Test func observationBothWays() {
    let draft = Draft()

    let length = Signal.observing { draft.text.count }
    let counter = ObservedSignal(length |> map { "\($0) characters" }, initial: "")

    #expect(counter.value == "5 characters")
}
