import SwiftSignalKit

/// The connections that read, and the queues that they read on. In WAL mode they never wait for the writer.
///
/// Safe to share: a lock guards the state, and a connection is lent to one thread at a time.
final class ReaderPool: @unchecked Sendable {
    private struct State {
        var idleConnections: [Connection] = []
        var idleWorkers: [Queue]
        var jobs: Fifo<() -> Void> = Fifo()
        var isClosed: Bool = false
    }

    private static let size: Int = 4

    private let file: DatabaseFile
    private let state: Guarded<State> = Guarded(
        State(idleWorkers: (0..<size).map { _ in Queue(name: "SignalKitStorage.reader") }))

    init(_ file: DatabaseFile) {
        self.file = file
    }

    /// Runs `job` on the next free queue.
    func submit(_ job: @escaping () -> Void) {
        let worker: Queue? = state.update {
            $0.jobs.append(job)
            return $0.idleWorkers.popLast()
        }
        if let worker { worker.justDispatch { self.work(as: worker) } }
    }

    /// Runs `body` here and now. If every connection is lent, it opens another, so nested reads cannot deadlock.
    func read<Value>(_ body: (Reader) throws -> Value) throws(StorageError) -> Value {
        let (idle, isClosed): (Connection?, Bool) = state.update { ($0.idleConnections.popLast(), $0.isClosed) }
        guard !isClosed else { throw StorageError.closed }
        let connection: Connection = if let idle { idle } else { try file.openReader() }
        let reader: Reader = Reader(connection)
        defer {
            reader.connection = nil
            state.update {
                if !$0.isClosed, $0.idleConnections.count < ReaderPool.size { $0.idleConnections.append(connection) }
            }
            releaseHere(connection)
        }
        return try connection.transaction("BEGIN") { try body(reader) }
    }

    func close() {
        releaseHere(
            state.update {
                $0.isClosed = true
                return replace(&$0.idleConnections, with: [])
            })
    }

    private func work(as worker: Queue) {
        func next(_ state: inout State) -> (() -> Void)? {
            if state.jobs.isEmpty { state.idleWorkers.append(worker) }
            return state.jobs.popFirst()
        }
        while let job = state.update(next) { job() }
    }
}
