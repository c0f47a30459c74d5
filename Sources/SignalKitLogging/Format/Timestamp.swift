import Foundation

/// A time to the millisecond, written in UTC as `2026-12-26T03:18:49.123Z`. A date formatter would cost several times
/// as much as the rest of a log call.
struct Timestamp {
    /// What follows each of the seven fields, and their widths.
    private static let layout: [(width: Int, end: UInt8)] = Array(zip([4, 2, 2, 2, 2, 2, 3], "--T::.Z".utf8))
    /// The last millisecond of the year 9999.
    private static let latest: Double = 253_402_300_799_999

    private let milliseconds: Int64

    init(_ date: Date) {
        milliseconds = Int64(min(max(0, (date.timeIntervalSince1970 * 1000).rounded()), Timestamp.latest))
    }

    /// Digits beyond the millisecond, which the backtracer writes, are dropped.
    init?(_ text: some Collection<UInt8>) {
        var rest: ArraySlice<UInt8> = ArraySlice(text)
        var fields: [Int32] = []
        for (width, end) in Timestamp.layout {
            let digits: ArraySlice<UInt8> = rest.prefix { $0 != end }
            guard digits.count == width || digits.count > width && fields.count == 6, digits.count < rest.count,
                digits.decimal != nil, let field = digits.prefix(width).decimal
            else { return nil }
            fields.append(Int32(field))
            rest = rest.dropFirst(digits.count + 1)
        }
        var parts: tm = tm()
        (parts.tm_year, parts.tm_mon, parts.tm_mday) = (fields[0] - 1900, fields[1] - 1, fields[2])
        (parts.tm_hour, parts.tm_min, parts.tm_sec) = (fields[3], fields[4], fields[5])
        milliseconds = Int64(timegm(&parts)) * 1000 + Int64(fields[6])
        // `timegm` takes the 32nd of a month as a day of the next.
        guard rest.isEmpty, milliseconds >= 0, self.fields == fields.map(Int.init) else { return nil }
    }

    var date: Date { Date(timeIntervalSince1970: Double(milliseconds) / 1000) }

    var text: String {
        var bytes: [UInt8] = []
        write(to: &bytes)
        return bytes.text
    }

    func write(to bytes: inout [UInt8]) {
        for (field, (width, end)) in zip(fields, Timestamp.layout) {
            bytes.append(decimal: field, width: width)
            bytes.append(end)
        }
    }

    private var fields: [Int] {
        var seconds: time_t = time_t(clamping: milliseconds / 1000)
        var parts: tm = tm()
        gmtime_r(&seconds, &parts)
        return [
            Int(parts.tm_year) + 1900, Int(parts.tm_mon) + 1, Int(parts.tm_mday), Int(parts.tm_hour), Int(parts.tm_min),
            Int(parts.tm_sec), Int(milliseconds % 1000),
        ]
    }
}
