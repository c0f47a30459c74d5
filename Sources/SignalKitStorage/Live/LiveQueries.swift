import SwiftSignalKit

/// Which live queries depend on which tables. A commit looks up the tables that it wrote, and sees no other query.
///
/// Safe to share: a lock guards the state, and the mutable properties of every `LiveQuery`.
final class LiveQueries: @unchecked Sendable {
    private struct State {
        var all: [ObjectIdentifier: LiveQuery] = [:]
        var byTable: [String: [ObjectIdentifier: LiveQuery]] = [:]
        /// Counts commits. A query compares it with the two below to see what it missed while it ran.
        var commit: Int = 0
        var lastCommitByTable: [String: Int] = [:]
        var lastCommitToEverything: Int = 0
        var isClosed: Bool = false
        var poll: Disposable?

        mutating func setTables(of query: LiveQuery, to tables: Set<String>) {
            guard tables != query.tables else { return }
            for table in replace(&query.tables, with: tables) { byTable[table]?[ObjectIdentifier(query)] = nil }
            for table in tables { byTable[table, default: [:]][ObjectIdentifier(query)] = query }
        }
    }

    private let state: Guarded<State> = Guarded(State())
    private let readers: ReaderPool

    init(readers: ReaderPool) {
        self.readers = readers
    }

    /// Runs `query` now and after each change. `startPolling` is called for the first of the live queries, under the
    /// lock, and what it returns is disposed with the last.
    func add(_ query: LiveQuery, startPolling: () -> Disposable) {
        let isClosed: Bool = state.update { state in
            guard !state.isClosed else { return true }
            if state.all.isEmpty { state.poll = startPolling() }
            state.all[ObjectIdentifier(query)] = query
            return false
        }
        if isClosed { query.fail(.closed) } else { schedule([query]) }
    }

    func remove(_ query: LiveQuery) {
        let poll: Disposable? = state.update { state in
            state.all[ObjectIdentifier(query)] = nil
            state.setTables(of: query, to: [])
            return state.all.isEmpty ? state.poll.take() : nil
        }
        poll?.dispose()
        releaseHere(query)
    }

    /// Called after the commit, so that a query that starts later sees it.
    func didChange(_ tables: some Sequence<String>) {
        schedule(
            state.update { state in
                state.commit += 1
                return tables.flatMap { table in
                    state.lastCommitByTable[table] = state.commit
                    return state.byTable[table]?.values.filter { $0.claim() } ?? []
                }
            })
    }

    func everythingDidChange() {
        schedule(
            state.update { state in
                state.commit += 1
                (state.lastCommitToEverything, state.lastCommitByTable) = (state.commit, [:])
                return state.all.values.filter { $0.claim() }
            })
    }

    func close() {
        let queries: [LiveQuery] = state.update {
            $0.isClosed = true
            return Array($0.all.values)
        }
        for query in queries { query.fail(.closed) }
    }

    private func schedule(_ queries: [LiveQuery]) {
        for query in queries { readers.submit { self.run(query) } }
    }

    /// The query stays claimed until its result has been delivered. So its results come in order, and the commits that
    /// a slow subscriber lags behind cost one more run and no memory.
    private func run(_ query: LiveQuery) {
        let key: ObjectIdentifier = ObjectIdentifier(query)
        guard let start: Int = state.update({ $0.all[key] == nil ? nil : $0.commit }) else { return }
        guard let tables = query.fetchAndDeliver(readers) else { return }
        let isStale: Bool = state.update { state in
            guard state.all[key] != nil else { return false }
            state.setTables(of: query, to: tables)
            query.isClaimed =
                state.lastCommitToEverything > start || tables.contains { state.lastCommitByTable[$0] ?? 0 > start }
            return query.isClaimed
        }
        if isStale { schedule([query]) }
    }
}

/// One subscription to a query.
final class LiveQuery {
    /// Returns the tables that the result depends on, or `nil` after an error.
    let fetchAndDeliver: (ReaderPool) -> Set<String>?
    let fail: (StorageError) -> Void
    fileprivate var tables: Set<String> = []
    /// Whether it is waiting to run, running or delivering.
    fileprivate var isClaimed: Bool = true

    init<Value>(_ query: @escaping (Reader) throws -> Value, subscriber: Subscriber<Value, StorageError>) {
        fail = subscriber.putError
        fetchAndDeliver = { readers in
            do throws(StorageError) {
                let (value, tables): (Value, Set<String>) = try readers.read {
                    (try query($0), try $0.usableConnection().tablesRead())
                }
                subscriber.putNext(value)
                return tables
            } catch {
                subscriber.putError(error)
                return nil
            }
        }
    }

    fileprivate func claim() -> Bool {
        !replace(&isClaimed, with: true)
    }
}
