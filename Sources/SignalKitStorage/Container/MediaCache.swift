import Foundation
import SwiftSignalKit

/// Data by key, up to a total size. What has been unused for longest makes room for what is stored.
///
/// It is a database of its own, so it is encrypted as the account is, and safe against crashes and other processes. An
/// item is read and written whole, in memory.
public final class MediaCache: Sendable {
    /// The most bytes that it holds.
    public let maxSize: Int
    let database: Database

    // The bytes have a table of their own, so that noting a use does not rewrite them.
    private static let schema: Migration = Migration(1) {
        try $0.execute(
            """
            CREATE TABLE items (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, size INTEGER NOT NULL, used INTEGER NOT NULL);
            CREATE INDEX items_by_use ON items (used);
            CREATE TABLE contents (id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE, data BLOB NOT NULL);
            CREATE TABLE total (size INTEGER NOT NULL);
            INSERT INTO total VALUES (0);
            CREATE TRIGGER added AFTER INSERT ON items BEGIN UPDATE total SET size = size + new.size; END;
            CREATE TRIGGER removed AFTER DELETE ON items BEGIN UPDATE total SET size = size - old.size; END
            """)
    }

    /// A counter and not a time, since clocks go back.
    private static let nextUse: SQL = "(SELECT ifnull(max(used), 0) + 1 FROM items)"

    init(at url: URL, key: DatabaseKey?, maxSize: Int, options: Database.Options) throws(StorageError) {
        var shrinking: Database.Options = options
        shrinking.returnsFreedSpace = true
        self.maxSize = max(0, maxSize)
        database = try Database(at: url, key: key, migrations: [MediaCache.schema], options: shrinking)
        // The limit may be lower than last time.
        if try database.readAndWait(MediaCache.size) > self.maxSize {
            try database.writeAndWait { try makeRoom(for: 0, in: $0) }
        }
    }

    /// A signal that stores `data` in place of any other for `key`, then completes.
    ///
    /// Data that is larger than ``maxSize`` fails with ``StorageError/Kind/invalid``, and nothing is removed.
    public func store(_ data: Data, for key: String) -> Signal<Never, StorageError> {
        guard data.count <= maxSize else {
            return .fail(StorageError(.invalid, "\(data.count) bytes do not fit a media cache of \(maxSize)."))
        }
        return database.write { [self] db in
            try db.execute("DELETE FROM items WHERE key = \(key)")
            try makeRoom(for: data.count, in: db)
            try db.execute("INSERT INTO items (key, size, used) VALUES (\(key), \(data.count), \(MediaCache.nextUse))")
            try db.execute("INSERT INTO contents VALUES (last_insert_rowid(), \(data))")
        } |> ignoreValues
    }

    /// A signal of the data for `key`, or of `nil`. A hit counts as a use.
    public func data(for key: String) -> Signal<Data?, StorageError> {
        database.read { [database] db in
            let data: Data? = try db.firstRow("SELECT data FROM items JOIN contents USING (id) WHERE key = \(key)") {
                try $0[0]
            }
            if data != nil {
                // If this fails, as on a full disk, the item is only evicted sooner.
                database.write { try $0.execute("UPDATE items SET used = \(MediaCache.nextUse) WHERE key = \(key)") }
                    .start(error: { _ in })
            }
            return data
        }
    }

    /// A signal that removes the data for `key`, then completes.
    public func removeData(for key: String) -> Signal<Never, StorageError> {
        database.write { try $0.execute("DELETE FROM items WHERE key = \(key)") } |> ignoreValues
    }

    /// A signal that empties the cache, then completes.
    public func removeAll() -> Signal<Never, StorageError> {
        database.write { try $0.execute("DELETE FROM items") } |> ignoreValues
    }

    /// The bytes that it holds, now and whenever that changes.
    public var size: Signal<Int, StorageError> { database.observe(MediaCache.size) |> distinctUntilChanged }

    private static func size(in db: Reader) throws -> Int {
        try db.firstRow("SELECT size FROM total") { try $0[0] } ?? 0
    }

    private func makeRoom(for bytes: Int, in db: Transaction) throws {
        while try MediaCache.size(in: db) > maxSize - bytes {
            guard try db.execute("DELETE FROM items WHERE id = (SELECT id FROM items ORDER BY used LIMIT 1)") > 0 else {
                return
            }
        }
    }
}
