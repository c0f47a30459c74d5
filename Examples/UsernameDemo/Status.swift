/// What is known about the name in the field. The raw value is what piped input prints.
enum Status: String {
    case empty
    case tooShort = "too short"
    case tooLong = "too long"
    case invalidCharacters = "invalid characters"
    case checking
    case available
    case taken
    case saving
    case yours

    static let lengths: ClosedRange<Int> = 5...32

    /// Checks what needs no request. Returns `nil` if the name is worth asking about.
    init?(problemWith name: String) {
        if name.isEmpty {
            self = .empty
        } else if !name.allSatisfy(\.isAllowedInUsername) {
            self = .invalidCharacters
        } else if Status.lengths.contains(name.count) {
            return nil
        } else {
            self = name.count < Status.lengths.lowerBound ? .tooShort : .tooLong
        }
    }
}

extension Character {
    var isAllowedInUsername: Bool { isASCII && (isLetter || isNumber || self == "_") }
}
