/// The elements of a JSON array of integers, written as it grows. A large report has ten million, for which
/// `JSONEncoder` takes eight seconds and `String.init` one.
struct IntegerTable {
    /// Each number is followed by a comma.
    private var bytes: [UInt8] = []

    var elements: ArraySlice<UInt8> { bytes.dropLast() }

    static func += (table: inout IntegerTable, row: [Int64]) {
        for number in row {
            if number < 0 { table.bytes.append(UInt8(ascii: "-")) }
            var unit: UInt64 = 1
            while unit <= number.magnitude / 10 { unit *= 10 }
            while unit > 1 {
                table.bytes.append(UInt8(ascii: "0") + UInt8(number.magnitude / unit % 10))
                unit /= 10
            }
            table.bytes.append(UInt8(ascii: "0") + UInt8(number.magnitude % 10))
            table.bytes.append(UInt8(ascii: ","))
        }
    }
}
