import SwiftSignalKit

struct Account: Equatable {
    let username: String?
}

/// Stands in for a server: it knows which names are taken, and answers on its own queue after a while.
final class Directory {
    static let builtInNames: Set<String> = ["admin", "support", "signal", "swift", "username", "hello", "news_bot"]
    static let checkLatency: Double = 0.25
    static let claimLatency: Double = 1.2

    /// How many availability requests have gone out.
    let requests: Atomic<Int> = Atomic(value: 0)

    private let taken: Set<String>
    private let queue: Queue
    /// Touched only on `queue`.
    private var ownName: String?

    /// - Parameter taken: Lower-case names.
    init(taken: Set<String>, queue: Queue = Queue(name: "directory")) {
        self.taken = taken
        self.queue = queue
    }

    func status(of name: String) -> Signal<Status, NoError> {
        let answer: Signal<Status, NoError> = deferred { [self] in
            .single(name.lowercased() == ownName ? .yours : taken.contains(name.lowercased()) ? .taken : .available)
        }
        return answer |> delay(Directory.checkLatency, queue: queue)
            |> beforeStarted { [requests] in requests.modify { $0 + 1 } }
    }

    func claim(_ name: String) -> Signal<Account, NoError> {
        .single(Account(username: name)) |> beforeNext { [self] _ in ownName = name.lowercased() }
            |> delay(Directory.claimLatency, queue: queue)
    }
}
