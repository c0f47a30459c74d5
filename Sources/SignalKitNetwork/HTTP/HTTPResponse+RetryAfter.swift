import Foundation

extension HTTPResponse {
    /// The seconds that `Retry-After` asks for, or `nil` if it is absent or malformed.
    ///
    /// A date counts from the reply's own `Date` if it has one, so that a wrong local clock does not matter.
    func retryAfter(now: Date) -> Double? {
        guard let value: String = header("Retry-After") else { return nil }
        if value.utf8.allSatisfy({ (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }) { return Double(value) }
        guard let date: Date = Self.date(from: value) else { return nil }
        return max(0, date.timeIntervalSince(header("Date").flatMap(Self.date) ?? now))
    }

    /// Reads an HTTP date in its current form, or in either of the two obsolete ones.
    private static func date(from text: String) -> Date? {
        let formatter: DateFormatter = DateFormatter()
        formatter.locale = Locale(identifier: "en_US_POSIX")
        formatter.timeZone = TimeZone(secondsFromGMT: 0)
        formatter.twoDigitStartDate = Date(timeIntervalSinceNow: -50 * 365 * 86_400)
        let words: String = text.split(separator: " ").joined(separator: " ")
        for format: String in [
            "EEE, d MMM yyyy HH:mm:ss 'GMT'", "EEEE, d-MMM-yy HH:mm:ss 'GMT'", "EEE MMM d HH:mm:ss yyyy",
        ] {
            formatter.dateFormat = format
            if let date: Date = formatter.date(from: words) { return date }
        }
        return nil
    }
}
