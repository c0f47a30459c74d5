import Foundation

/// Decodes a row, or with `column` one of its columns.
struct RowDecoder: Decoder {
    let statement: Statement
    var column: Int?

    var codingPath: [any CodingKey] { [] }
    var userInfo: [CodingUserInfoKey: Any] { [:] }

    static func decoding<Value: Decodable>(_ type: Value.Type) -> (Statement) throws -> Value {
        if type is any SQLConvertible.Type { return { try RowDecoder(statement: $0).decode(type) } }
        return { statement in
            do {
                return try Value(from: RowDecoder(statement: statement))
            } catch let error as DecodingError {
                throw StorageError(.decoding, "A row cannot be read as \(type)\(error.place).")
            }
        }
    }

    func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
        guard column == nil else { throw NeedsJSON() }
        return KeyedDecodingContainer(Columns(statement: statement))
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
        guard column == nil else { throw NeedsJSON() }
        throw StorageError(.decoding, "A row cannot be decoded as an array. Use a struct, or read its columns.")
    }

    func singleValueContainer() -> any SingleValueDecodingContainer { self }

    /// Thrown out of a type's `init(from:)` when it asks a single column for a container.
    private struct NeedsJSON: Error {}

    /// A column as any type that is not `SQLConvertible`: a wrapper of a plain value, or JSON.
    fileprivate func decodeWhole<Value: Decodable>(_ type: Value.Type, column: Int) throws -> Value {
        do {
            return try Value(from: RowDecoder(statement: statement, column: column))
        } catch is NeedsJSON {
            return try decodeJSON(type, from: statement.column(column), in: "Column \(statement.columnNames[column])")
        } catch is DecodingError {
            // Its description may quote the value.
            throw statement.mismatch(column, type)
        }
    }
}

extension RowDecoder: SingleValueDecodingContainer {
    func decodeNil() -> Bool { statement.isNull(column ?? 0) }

    func decode(_ type: Bool.Type) throws -> Bool { try statement.column(column ?? 0) }
    func decode(_ type: String.Type) throws -> String { try statement.column(column ?? 0) }
    func decode(_ type: Double.Type) throws -> Double { try statement.column(column ?? 0) }
    func decode(_ type: Float.Type) throws -> Float { Float(try decode(Double.self)) }
    func decode(_ type: Int.Type) throws -> Int { try integer() }
    func decode(_ type: Int8.Type) throws -> Int8 { try integer() }
    func decode(_ type: Int16.Type) throws -> Int16 { try integer() }
    func decode(_ type: Int32.Type) throws -> Int32 { try integer() }
    func decode(_ type: Int64.Type) throws -> Int64 { try integer() }
    func decode(_ type: UInt.Type) throws -> UInt { try integer() }
    func decode(_ type: UInt8.Type) throws -> UInt8 { try integer() }
    func decode(_ type: UInt16.Type) throws -> UInt16 { try integer() }
    func decode(_ type: UInt32.Type) throws -> UInt32 { try integer() }
    func decode(_ type: UInt64.Type) throws -> UInt64 { try integer() }

    func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
        let index: Int = column ?? 0
        guard let convertible = type as? any SQLConvertible.Type else { return try decodeWhole(type, column: index) }
        guard let converted = convertible.init(sqlValue: try statement.column(index)), let value = converted as? Value
        else { throw statement.mismatch(index, type) }
        return value
    }

    private func integer<Value: BinaryInteger>() throws -> Value {
        let stored: Int64 = try statement.column(column ?? 0)
        guard let value = Value(exactly: stored) else { throw statement.mismatch(column ?? 0, Value.self) }
        return value
    }
}

/// The columns of a row by name.
private struct Columns<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let statement: Statement

    var codingPath: [any CodingKey] { [] }
    var allKeys: [Key] { statement.columnNames.compactMap(Key.init(stringValue:)) }

    func contains(_ key: Key) -> Bool { statement.findColumn(key.stringValue) != nil }
    func decodeNil(forKey key: Key) throws -> Bool { try self[key].decodeNil() }

    // The common types, which need not go through the cast in the generic method.
    func decode(_ type: Bool.Type, forKey key: Key) throws -> Bool { try self[key].decode(type) }
    func decode(_ type: String.Type, forKey key: Key) throws -> String { try self[key].decode(type) }
    func decode(_ type: Double.Type, forKey key: Key) throws -> Double { try self[key].decode(type) }
    func decode(_ type: Int.Type, forKey key: Key) throws -> Int { try self[key].decode(type) }
    func decode(_ type: Int64.Type, forKey key: Key) throws -> Int64 { try self[key].decode(type) }
    func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value { try self[key].decode(type) }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key) throws
        -> KeyedDecodingContainer<Nested>
    {
        throw nestingError(key)
    }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer { throw nestingError(key) }
    func superDecoder() -> any Decoder { RowDecoder(statement: statement) }
    func superDecoder(forKey key: Key) throws -> any Decoder { try self[key] }

    private subscript(key: Key) -> RowDecoder {
        get throws { RowDecoder(statement: statement, column: try statement.indexOfColumn(key.stringValue)) }
    }

    private func nestingError(_ key: Key) -> StorageError {
        StorageError(.decoding, "Column \(key.stringValue) has no nested container. Decode it as a type of its own.")
    }
}

func decodeJSON<Value: Decodable>(_ type: Value.Type, from json: String, in place: String) throws -> Value {
    do {
        return try JSONDecoder().decode(type, from: Data(json.utf8))
    } catch let error as DecodingError {
        throw StorageError(.decoding, "\(place) does not hold the JSON of a \(type)\(error.place).")
    }
}

extension DecodingError {
    /// The property that did not fit. The decoder's message is left out, since it may quote the value.
    fileprivate var place: String {
        let path: [any CodingKey] =
            switch self {
            case .keyNotFound(let key, let context): context.codingPath + [key]
            case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
                context.codingPath
            @unknown default: []
            }
        return path.isEmpty ? "" : ", at \(path.map(\.stringValue).joined(separator: "."))"
    }
}
