import Foundation
import SignalKitStorage
import SwiftSignalKit
import TestSupport
import Testing

/// Containers that were written in each released format. They are never regenerated.
struct FixtureTests {
    struct Draft: Codable, Equatable {
        let text: String
        let saved: Date
    }

    let folder = try! TemporaryFolder()
    let drafts = KeyValueTable<String, Draft>("drafts")
    let index = SearchIndex(table: "messages", column: "text")
    let alreadyRun = [Migration(1) { _ in throw Oops() }]

    @Test(arguments: Database.supportsEncryption ? ["plain", "encrypted"] : ["plain"])
    func formatOneOpensWhole(_ name: String) throws {
        try FileManager.default.copyItem(at: fixture("Storage/format-1-\(name)"), to: folder["copy"])
        let container = try AccountContainer(
            at: folder["copy"], encryption: name == "plain" ? .none : .storedKey, migrations: alreadyRun)
        #expect(try container.accountIDs() == ["Ann/1"])
        #expect(try container.metadata.all("SELECT id FROM current", as: String.self) == ["Ann/1"])

        let account = try container.openAccount("Ann/1", migrations: alreadyRun)
        let texts = ["Tôi đang ở Đà Nẵng", "我们明天去北京开会", "Straße, CAFÉ 👍🏽", "ฉันรักภาษาไทย ｆｕｌｌ"]
        #expect(try account.database.all("SELECT text FROM messages ORDER BY id", as: String.self) == texts)
        #expect(try account.media.data(for: "photo").wait() == [Data(0...255)])
        try account.database.checkIntegrity().wait()
        try account.database.writeAndWait { db in
            let draft = try drafts.value(for: "bob", in: db)
            #expect(draft == Draft(text: "hi", saved: Date(timeIntervalSince1970: 1_700_000_000)))
            #expect(
                try ["da nang", "北京", "strasse 👍", "ภาษา"].flatMap { try index.search($0, in: db).map(\.id) } == [
                    1, 2, 3, 4,
                ])
            // Today's tokenizer must agree with the stored index, and the stored triggers must still run.
            let stored = try db.rows("SELECT signalkit_terms FROM messages_text_search", as: String.self)
            #expect(try db.rows("SELECT signalkit_terms(text) FROM messages", as: String.self) == stored)
            try db.execute("INSERT INTO messages (text) VALUES ('café')")
            #expect(try index.search("cafe", order: .newestFirst, in: db).map(\.id) == [5, 3])
        }
    }
}
