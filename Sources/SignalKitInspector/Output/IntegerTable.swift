/// The elements of a JSON array of integers, written as it grows. A large report has ten million, for which
/// `JSONEncoder` takes eight seconds and `String.init` one.
struct IntegerTable {
    /// Each number is followed by a comma.
    private var bytes: [UInt8] = []

    var elements: ArraySlice<UInt8> { bytes.dropLast() }

    static func += (table: inout IntegerTable, row: [Int64]) {
        for number in row {
            if number < 0 { table.bytes.append(UInt8(ascii: "-")) }
            table.appendDigits(of: number.magnitude)
            table.bytes.append(UInt8(ascii: ","))
        }
    }

    /// It divides only by a constant, which compiles to a multiplication.
    private mutating func appendDigits(of number: UInt64) {
        if number >= 10 { appendDigits(of: number / 10) }
        bytes.append(UInt8(ascii: "0") + UInt8(number % 10))
    }
}
