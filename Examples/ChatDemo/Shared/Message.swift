import Foundation
import SignalKitStorage

/// What a person wrote. Its id, chosen by the author, is how both ends know a repeat.
struct Message: Codable, Equatable {
    static let maxAuthorBytes: Int = 32
    static let maxTextBytes: Int = 4096
    /// The most that one packet holds. Even with every byte escaped, they fit into a line of `LineFraming`.
    static let pageSize: Int = 32

    var uuid: UUID = UUID()
    var date: Date = Date()
    let author: String
    let text: String

    var isWithinLimits: Bool {
        author.utf8.count <= Message.maxAuthorBytes && text.utf8.count <= Message.maxTextBytes
    }
}

extension Message {
    init(_ row: borrowing Row) throws {
        self.init(uuid: try row["uuid"], date: try row["date"], author: try row["author"], text: try row["text"])
    }
}
