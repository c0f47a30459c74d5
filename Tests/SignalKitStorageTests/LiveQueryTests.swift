import Foundation
import SignalKitStorage
import SwiftSignalKit
import TestSupport
import Testing

struct LiveQueryTests {
    struct Case: CustomTestStringConvertible {
        let testDescription: String
        let schema: SQL
        let query: SQL
        /// Run twice, the second time from the statement cache. It must change the result each time.
        let change: SQL

        init(_ name: String, _ schema: SQL, watch query: SQL, change: SQL) {
            (testDescription, self.schema, self.query, self.change) = (name, schema, query, change)
        }
    }

    static let add: SQL = "INSERT INTO t VALUES (1)"
    static let cases = [
        Case("count", "", watch: "SELECT count(*) FROM T", change: add),
        Case("update", add, watch: "SELECT n FROM main.t", change: "UPDATE t SET n = n + 1"),
        Case("index only", "CREATE INDEX i ON t (n)", watch: "SELECT n FROM t WHERE n = 1", change: add),
        Case(
            "without rowid", "CREATE TABLE w (n PRIMARY KEY) WITHOUT ROWID", watch: "SELECT n FROM w",
            change: "INSERT INTO w SELECT count(*) FROM w"),
        Case(
            "replace", "CREATE TABLE r (k UNIQUE, n)", watch: "SELECT n FROM r",
            change: "REPLACE INTO r VALUES (1, (SELECT total(n) + 1 FROM r) | 0)"),
        Case(
            "view", "CREATE VIEW a AS SELECT n FROM t; CREATE VIEW b AS SELECT * FROM a", watch: "SELECT n FROM b",
            change: add),
        Case("subquery", "", watch: "WITH c AS (SELECT 1 FROM t) SELECT (SELECT count(*) FROM c)", change: add),
        Case(
            "trigger", "CREATE TABLE log (n); CREATE TRIGGER g AFTER INSERT ON t BEGIN INSERT INTO log VALUES (5); END",
            watch: "SELECT n FROM log", change: add),
        Case(
            "instead of", "CREATE VIEW v AS SELECT 1 n; CREATE TRIGGER g INSTEAD OF INSERT ON v BEGIN \(add); END",
            watch: "SELECT n FROM t", change: "INSERT INTO v VALUES (1)"),
        Case(
            "cascade",
            """
            CREATE TABLE p (n INTEGER PRIMARY KEY); CREATE TABLE c (n REFERENCES p ON DELETE CASCADE);
            INSERT INTO p VALUES (1), (2); INSERT INTO c VALUES (1), (2)
            """, watch: "SELECT n FROM c", change: "DELETE FROM p WHERE n = (SELECT min(n) FROM p)"),
        Case(
            "using", "CREATE TABLE u (n); INSERT INTO u VALUES (1)", watch: "SELECT u.n FROM u JOIN t USING (n)",
            change: add),
        Case(
            "natural", "CREATE TABLE u (n); INSERT INTO u VALUES (1)", watch: "SELECT 1 FROM u NATURAL JOIN t",
            change: add),
        Case(
            "fts5", "CREATE VIRTUAL TABLE f USING fts5(text)", watch: "SELECT rowid FROM f WHERE f MATCH 'cat'",
            change: "INSERT INTO f VALUES ('a cat')"),
        Case(
            "fts5 joined", "CREATE VIRTUAL TABLE f USING fts5(n); INSERT INTO t VALUES ('a')",
            watch: "SELECT 1 FROM t JOIN f USING (n)", change: "INSERT INTO f VALUES ('a')"),
        Case(
            "fts5 external content", "CREATE VIRTUAL TABLE f USING fts5(n, content = t)", watch: "SELECT n FROM f",
            change: add),
        Case(
            "fts5 vocabulary",
            "CREATE VIRTUAL TABLE f USING fts5(text); CREATE VIRTUAL TABLE v USING fts5vocab(f, row)",
            watch: "SELECT cnt FROM v", change: "INSERT INTO f VALUES ('cat')"),
        Case(
            "schema", "CREATE TABLE u (n)",
            watch: "SELECT (SELECT count(*) FROM t WHERE n) + (SELECT count(*) FROM u) * 10",
            change: "DROP TABLE u; CREATE TABLE u AS SELECT * FROM t; \(add)"),
    ]

    let folder = try! TemporaryFolder()

    /// Without polling, so that only the commit itself can have refreshed a query.
    private func open(_ schema: SQL = "", pollInterval: Double = .infinity) throws -> Database {
        var options = Database.Options()
        options.pollInterval = pollInterval
        return try folder.open("CREATE TABLE t (n); \(schema)", options: options)
    }

    /// A commit that comes while a query runs is judged by another path than one that finds it idle, so tests commit
    /// more than once.
    @Test(arguments: cases)
    func aChangeIsSeen(_ test: Case) throws {
        let database = try open(test.schema)
        let live = database.watch(test.query)
        var previous = try live.next()
        for _ in 0..<2 {
            try database.run(test.change)
            let expected = try database.all(test.query)
            try #require(expected != previous)
            try live.wait(for: expected)
            previous = expected
        }
    }

    @Test func deleteWithoutWhereIsSeen() throws {
        let database = try open(Self.add)
        let live = database.watch("SELECT n FROM t")
        #expect(try live.next() == [1])
        try database.run("DELETE FROM t")
        #expect(try live.next() == [])
    }

    @Test func aTriggerThatIsAddedLaterReachesCachedStatements() throws {
        let database = try open("CREATE TABLE log (n)")
        try database.run(Self.add)
        try database.run("CREATE TRIGGER g AFTER INSERT ON t BEGIN INSERT INTO log VALUES (5); END")
        let live = database.watch("SELECT n FROM log")
        #expect(try live.next() == [])
        try database.run(Self.add)
        #expect(try live.next() == [5])
    }

    @Test func aRedefinedViewIsFollowedToItsNewTable() throws {
        let database = try open("CREATE TABLE u (n); INSERT INTO u VALUES (2); CREATE VIEW v AS SELECT n FROM t")
        let live = database.watch("SELECT n FROM v")
        try live.wait(for: [])
        try database.run("DROP VIEW v; CREATE VIEW v AS SELECT n FROM u")
        try live.wait(for: [2])
        try database.run("UPDATE u SET n = 3")
        try live.wait(for: [3])
    }

    @Test func tablesFollowWhatTheClosureReadLast() throws {
        let database = try open("CREATE TABLE u (n)")
        let live = Inbox(
            database.observe {
                try $0.rows("SELECT n FROM t", as: Int.self).isEmpty ? [-1] : $0.rows("SELECT n FROM u", as: Int.self)
            })
        #expect(try live.next() == [-1])
        try database.run(Self.add)
        #expect(try live.next() == [])
        try database.run("INSERT INTO u VALUES (4)")
        #expect(try live.next() == [4])
    }

    @Test func rollbacksOtherTablesAndEmptyChangesRunNothing() throws {
        let database = try open("CREATE TABLE u (n)")
        let live = database.watch("SELECT n FROM t")
        #expect(try live.next() == [])
        for _ in 0..<50 {
            try database.run("INSERT INTO u VALUES (1)")
            try database.run("DELETE FROM t WHERE n = 9")
            expectFailure(.invalid) { try database.run("INSERT INTO t VALUES (9); nonsense") }
        }
        try database.run(Self.add)
        #expect(try live.next() == [1])
    }

    @Test func aCommitDuringTheFirstRunIsNotMissed() throws {
        let database = try open()
        let live = Inbox(
            database.observe { db in
                let numbers = try db.rows("SELECT n FROM t", as: Int.self)
                if numbers.isEmpty { try database.run(Self.add) }
                return numbers
            })
        #expect(try [live.next(), live.next()] == [[], [1]])
    }

    @Test func aSlowSubscriberGetsTheLastStateAndNoBacklog() throws {
        let database = try open()
        let (results, proceed) = (Inbox<[Int]>(), Inbox<Void>())
        let handle = database.observe { try $0.rows("SELECT count(*) FROM t", as: Int.self) }.start(next: {
            results.put($0)
            if $0 == [0] { try? proceed.next() }
        })
        defer { handle.dispose() }
        #expect(try results.next() == [0])
        for _ in 0..<100 { try database.run(Self.add) }
        proceed.put(())
        #expect(try results.next() == [100])
    }

    @Test func resultsAreWholeRisingAndEndOnTheLastCommit() throws {
        let database = try open("CREATE TABLE u (n); INSERT INTO t VALUES (0); INSERT INTO u VALUES (0)")
        let both = database.observe {
            try $0.rows("SELECT n FROM t", as: Int.self) + $0.rows("SELECT n FROM u", as: Int.self)
        }
        var watchers: [Inbox<[Int]>] = []
        for step in 1...400 {
            if step % 40 == 0 { watchers.append(Inbox(both)) }
            _ = database.write { try $0.execute("UPDATE t SET n = n + 1; UPDATE u SET n = n - 1") }.start()
            _ = database.write { try $0.execute("UPDATE t SET n = 9999; nonsense") }.start(error: { _ in })
        }
        for watcher in watchers {
            try watcher.wait(for: [400, -400])
            let seen = watcher.all
            #expect(seen.allSatisfy { $0[0] == -$0[1] } && seen.map { $0[0] } == seen.map { $0[0] }.sorted())
        }
    }

    @Test func anotherConnectionIsSeen() throws {
        let live = try open(pollInterval: 0.005).watch("SELECT n FROM t")
        try live.wait(for: [])
        try folder.open().run(Self.add)
        try live.wait(for: [1])
    }

    @Test func aQueryThatFailsEndsItsSignal() throws {
        let database = try open()
        let live = database.watch("SELECT n FROM t")
        try live.wait(for: [])
        try database.run("DROP TABLE t")
        expectFailure(.invalid, saying: "no such table") { try live.next() }
        expectFailure(.aborted) { try database.observe { _ in throw Oops() }.wait() }
    }

    @Test func disposalReleasesTheQueryAndTheDatabase() throws {
        final class Token {
            let freed: Inbox<Void>
            init(_ freed: Inbox<Void>) { self.freed = freed }
            deinit { freed.put(()) }
        }
        let freed = Inbox<Void>()
        weak var weakDatabase: Database?
        do {
            let (database, token) = (try open(pollInterval: 0.005), Token(freed))
            weakDatabase = database
            let counts = database.observe { db in
                try withExtendedLifetime(token) { try db.rows("SELECT 1", as: Int.self) }
            }
            #expect(try (counts |> take(1)).wait() == [[1]])
        }
        try freed.next()
        #expect(weakDatabase == nil)
    }
}
