import SwiftSignalKit

/// The one connection that writes, and its queue.
///
/// Safe to share: everything but `queue` is touched only on that queue.
final class Writer: @unchecked Sendable {
    let queue: Queue = Queue(name: "SignalKitStorage.writer")
    private let liveQueries: LiveQueries
    private var connection: Connection?
    /// Changes when another connection has committed.
    private var dataVersion: Int

    init(_ connection: Connection, liveQueries: LiveQueries) throws(StorageError) {
        self.connection = connection
        self.liveQueries = liveQueries
        dataVersion = try connection.integer("PRAGMA data_version")
    }

    func commit<Value>(_ body: (Transaction) throws -> Value) throws(StorageError) -> Value {
        guard let connection else { throw StorageError.closed }
        guard !connection.isInTransaction else {
            throw StorageError(.invalid, "writeAndWait was called inside a transaction. Use that transaction instead.")
        }
        let (transaction, changeCount): (Transaction, Int32) = (Transaction(connection), connection.changeCount)
        defer { transaction.connection = nil }
        let value: Value = try connection.transaction("BEGIN IMMEDIATE") { try body(transaction) }
        if connection.used.contains(where: \.changesSchema) {
            liveQueries.everythingDidChange()
        } else if connection.changeCount != changeCount {
            liveQueries.didChange(connection.used.lazy.flatMap(\.writes))
        }
        return value
    }

    /// Runs the migrations that the file has not had. Another process may be doing the same.
    func migrate(_ migrations: [Migration], file: DatabaseFile) throws(StorageError) {
        guard let connection, let latest = migrations.last?.number else { return }
        let current: Int = try connection.integer("PRAGMA user_version")
        guard current < latest else { return }
        // Otherwise dropping a table in order to rebuild it would delete the rows that refer to it.
        try connection.execute("PRAGMA foreign_keys = 0")
        for migration in migrations where migration.number > current {
            do {
                try commit { try run(migration, in: $0, latest: latest, file: file) }
                LogBridge.log("Storage", "\(file.url.lastPathComponent) has migration \(migration.number)")
            } catch {
                throw StorageError(
                    error.kind, "Migration \(migration.number) failed. \(error)", underlying: error.underlying)
            }
        }
        try connection.execute("PRAGMA foreign_keys = 1")
    }

    /// Nothing says which tables another process has changed, so every live query is refreshed.
    func checkForOtherWriters() {
        guard let connection else { return }
        // If the check fails, the queries are run so that they report why.
        let version: Int = (try? connection.integer("PRAGMA data_version")) ?? -1
        if replace(&dataVersion, with: version) != version { liveQueries.everythingDidChange() }
    }

    func close() {
        connection = nil
    }

    private func run(_ migration: Migration, in db: Transaction, latest: Int, file: DatabaseFile) throws {
        let current: Int = try db.usableConnection().integer("PRAGMA user_version")
        try file.refuseIfNewer("migration", current, known: latest, of: "the app")
        guard current < migration.number else { return }
        try migration.body(db)
        if let table = try db.firstRow("PRAGMA foreign_key_check", as: String.self) {
            throw StorageError(.constraint, "A row of \(table) refers to a row that does not exist.")
        }
        try db.execute(SQL(trusted: "PRAGMA user_version = \(migration.number)"))
    }
}
