import Foundation
import SignalKitStorage

/// Stores a million made-up messages under a search index, and prints how long searches take.
func reportSearch() throws {
    let (count, index): (Int, SearchIndex) = (1_000_000, SearchIndex(table: "messages", column: "text"))
    try withTemporaryFolder { folder in
        let schema: Migration = Migration(1) { db in
            try db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, text TEXT)")
            try index.create(in: db)
        }
        let database: Database = try Database(at: folder.appendingPathComponent("search"), migrations: [schema])
        var corpus: Corpus = Corpus()
        let storing: Double = try seconds {
            for _ in 0..<count / 1000 {
                try database.writeAndWait { db in
                    for _ in 0..<1000 { try db.execute("INSERT INTO messages (text) VALUES (\(corpus.message()))") }
                }
            }
        }
        let size: Int = try database.readAndWait {
            try $0.firstRow("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", as: Int.self) ?? 0
        }
        print(
            String(
                format: "\nsearch: a million messages stored and indexed in %.1f s, %d MB", storing, size / 1_000_000))
        printRow("ms", ["matches", "relevance", "newest"], "for the first 50 hits, with snippets")
        let queries: [(name: String, text: String)] = [
            ("rare", corpus.words[20_000]), ("common", corpus.words[100]), ("commonest", corpus.words[0]),
            ("two words", "\(corpus.words[10]) \(corpus.words[100])"), ("Chinese", corpus.chineseWords[100]),
            ("prefix", String(corpus.words[100].prefix(3))),
        ]
        for (name, text) in queries {
            func search(_ order: SearchIndex.Order, limit: Int) throws -> Int {
                try database.readAndWait {
                    try index.search(text, matchesPrefix: name == "prefix", order: order, limit: limit, in: $0).count
                }
            }
            let times: [Double] = try [.relevance, .newestFirst].map { order in
                try (0..<3).map { _ in try seconds { _ = try search(order, limit: 50) } }.min() ?? 0
            }
            printRow(
                name, ["\(try search(.newestFirst, limit: .max))"] + times.map { String(format: "%.1f", $0 * 1000) }, ""
            )
        }
    }
}

func seconds(_ body: () throws -> Void) rethrows -> Double {
    let start: UInt64 = DispatchTime.now().uptimeNanoseconds
    try body()
    return Double(DispatchTime.now().uptimeNanoseconds - start) / 1e9
}

/// Messages of eight words, one in ten of them Chinese. As in real text, the word of rank n comes 1/n times as often.
private struct Corpus {
    private static let size: Int = 50_000

    let words: [String] = (0..<size).map { String(($0 + 1) * 2_654_435_761 % 2_176_782_336, radix: 36) }
    let chineseWords: [String] = (0..<size).map { rank in
        let offsets: [Int] = [rank % 3000, rank * 7 % 2999]
        return String(decoding: offsets.map { UInt16(0x4E00 + $0) }, as: UTF16.self)
    }
    private var state: UInt64 = 1

    mutating func message() -> String {
        let isChinese: Bool = random() < 0.1
        let ranks: [Int] = (0..<8).map { _ in Int(pow(Double(Corpus.size), random())) - 1 }
        return isChinese ? ranks.map { chineseWords[$0] }.joined() : ranks.map { words[$0] }.joined(separator: " ")
    }

    /// The same numbers in every run.
    private mutating func random() -> Double {
        state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
        return Double(state >> 11) / Double(1 << 53)
    }
}
