import Foundation
import SignalKitStorage
import TestSupport
import Testing

struct OpeningTests {
    let folder = try! TemporaryFolder()

    /// A closed database of a few hundred pages.
    private func fill(key: DatabaseKey? = engineKey) throws {
        let database = try folder.open("CREATE TABLE t (text)", key: key)
        try database.writeAndWait { db in
            for _ in 0..<500 { try db.execute("INSERT INTO t VALUES (\(String(repeating: "plaintext ", count: 100)))") }
        }
        database.close()
    }

    private func expectUntouched(_ kind: StorageError.Kind, saying words: String, _ body: () throws -> Any) {
        let before = folder.contents()["test.sqlite"]
        expectFailure(kind, saying: words, body)
        #expect(before != nil && folder.contents()["test.sqlite"] == before)
    }

    @Test func theTraitDecidesTheEngine() {
        #if SQLCipher
        #expect(Database.supportsEncryption)
        #else
        #expect(!Database.supportsEncryption)
        #endif
    }

    @Test(.disabled(if: Database.supportsEncryption))
    func encryptionThatIsUnavailableCreatesNothing() throws {
        let key = try DatabaseKey(passphrase: "secret")
        expectFailure(.encryptionUnavailable, saying: "trait SQLCipher") { try folder.open(key: key) }
        expectFailure(.encryptionUnavailable) { try AccountContainer(at: folder["c"], encryption: .storedKey) }
        #expect(try FileManager.default.contentsOfDirectory(atPath: folder.url.path) == [])
    }

    @Test(.enabled(if: Database.supportsEncryption))
    func noFileHoldsPlaintextWhileOpenOrAfter() throws {
        func filesWithPlaintext(key: DatabaseKey?) throws -> [[String]] {
            let folder = try TemporaryFolder()
            let database = try folder.open("CREATE TABLE plaintext (id INTEGER PRIMARY KEY, text)", key: key)
            try database.writeAndWait { try SearchIndex(table: "plaintext", column: "text").create(in: $0) }
            try database.run("INSERT INTO plaintext (text) VALUES ('plaintext')")
            let whileOpen = folder.contents()
            database.close()
            return [whileOpen, folder.contents()].map {
                $0.filter { $1.range(of: Data("plaintext".utf8)) != nil }.keys.sorted()
            }
        }
        #expect(try filesWithPlaintext(key: nil) == [["test.sqlite-wal"], ["test.sqlite"]])
        #expect(try filesWithPlaintext(key: engineKey) == [[], []])
    }

    @Test(.enabled(if: Database.supportsEncryption))
    func aWrongOrMissingKeyLeavesTheFileUntouched() throws {
        try fill()
        expectUntouched(.wrongKey, saying: "wrong key") { try folder.open(key: DatabaseKey(bytes: Data(2...33))) }
        expectUntouched(.wrongKey, saying: "no key was given") { try folder.open(key: nil) }
        #expect(try folder.open().all("SELECT count(*) FROM t") == [500])
    }

    @Test(.enabled(if: Database.supportsEncryption))
    func aWrongKeyDoesNotCostTheCommitsInTheLog() throws {
        let crashed = try TemporaryFolder()
        let database = try folder.open("CREATE TABLE t (n); INSERT INTO t VALUES (7)")
        for (name, bytes) in folder.contents() { try bytes.write(to: crashed[name]) }
        database.close()
        let before = crashed.contents()
        expectFailure(.wrongKey) { try crashed.open(key: DatabaseKey(bytes: Data(2...33))) }
        expectFailure(.wrongKey) { try crashed.open(key: nil) }
        for name in ["test.sqlite", "test.sqlite-wal"] { #expect(crashed.contents()[name] == before[name]) }
        #expect(try crashed.open().all("SELECT n FROM t") == [7])
    }

    @Test(.enabled(if: Database.supportsEncryption))
    func aKeyForAPlainFileIsAnError() throws {
        try fill(key: nil)
        expectUntouched(.notEncrypted, saying: "not encrypted") { try folder.open() }
    }

    @Test(.enabled(if: Database.supportsEncryption))
    func aPassphraseIsAKey() throws {
        try fill(key: DatabaseKey(passphrase: "it's ünïcode"))
        #expect(try folder.open(key: DatabaseKey(passphrase: "it's ünïcode")).isEncrypted)
        let error = expectFailure(.wrongKey) { try folder.open(key: DatabaseKey(passphrase: "hunter2")) }
        #expect(!String(reflecting: error).contains("hunter2"))
    }

    @Test func aKeyIsCheckedAndNeverShown() throws {
        expectFailure(.invalid, saying: "empty") { try DatabaseKey(passphrase: "") }
        expectFailure(.invalid, saying: "not 31") { try DatabaseKey(bytes: Data(count: 31)) }
        let encryption = AccountContainer.Encryption.key(try DatabaseKey(passphrase: "hunter2"))
        var shown = "\(encryption) \(String(reflecting: encryption))"
        dump(encryption, to: &shown)
        #expect(!shown.contains("hunter2") && !shown.contains("104"))
        #expect(DatabaseKey.randomBytes() != DatabaseKey.randomBytes())
    }

    @Test func aFileThatIsNoDatabaseIsLeftUntouched() throws {
        for text in ["Dear diary", String(repeating: "Dear diary. ", count: 1000)] {
            try Data(text.utf8).write(to: folder.file)
            expectUntouched(.wrongKey, saying: engineKey == nil ? "not a database" : "damaged") { try folder.open() }
        }
    }

    @Test func aTruncatedFileIsDamaged() throws {
        try fill()
        try Data(contentsOf: folder.file).prefix(20 * 4096).write(to: folder.file)
        expectUntouched(.damaged, saying: "test.sqlite is damaged") { try folder.open() }
    }

    @Test func aDamagedPageIsReportedWhenItIsRead() throws {
        try fill()
        var bytes = try Data(contentsOf: folder.file)
        bytes.replaceSubrange(40 * 4096..<41 * 4096, with: Data(repeating: 0x5A, count: 4096))
        try bytes.write(to: folder.file)
        expectUntouched(.damaged, saying: "test.sqlite is damaged") { try folder.open().all("SELECT count(*) FROM t") }
        expectUntouched(.damaged, saying: "test.sqlite is damaged") { try folder.open().checkIntegrity().wait() }
        let database = try folder.open()
        expectFailure(.damaged) { try database.all("SELECT count(*) FROM t") }
        #expect(try database.all("SELECT length(text) FROM t WHERE rowid = 500") == [1000])
    }

    @Test func aBadPlaceIsNamed() throws {
        expectFailure(.fileSystem, saying: "missing") { try Database(at: folder["missing/db"]) }
        expectFailure(.fileSystem, saying: folder.url.lastPathComponent) { try Database(at: folder.url) }
        expectFailure(.invalid, saying: "file URL") {
            try Database(at: #require(URL(string: "https://example.invalid/db")))
        }
    }
}
