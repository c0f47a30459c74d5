import Foundation

// Words that the screen and piped output share.

extension Entry {
    private static let today: DateFormatter = formatter("HH:mm")
    private static let earlier: DateFormatter = formatter("MMM d HH:mm")

    var time: String {
        (Calendar.current.isDateInToday(message.date) ? Entry.today : Entry.earlier).string(from: message.date)
    }

    /// `nil` for another person's message.
    var delivery: String? { isMine ? (position == nil ? "pending" : "delivered") : nil }

    private static func formatter(_ format: String) -> DateFormatter {
        let formatter: DateFormatter = DateFormatter()
        formatter.dateFormat = format
        return formatter
    }
}

extension ChatClient.Status {
    var word: String {
        switch self {
        case .connecting: "connecting"
        case .online: "connected"
        case .offline: "waiting to retry"
        }
    }

    var reason: String? {
        if case .offline(let reason) = self { reason } else { nil }
    }
}
