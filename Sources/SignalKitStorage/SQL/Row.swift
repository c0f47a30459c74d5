/// The current row of a query. It cannot be kept: read its columns in the closure that gets it.
///
/// A column that is missing, or does not fit the type, throws ``StorageError/Kind/decoding``. Read one that may be
/// `NULL` as an optional.
public struct Row: ~Copyable {
    @usableFromInline let statement: Statement

    @inlinable
    init(_ statement: Statement) {
        self.statement = statement
    }

    /// The names of the columns, in order.
    public var columnNames: [String] { statement.columnNames }

    /// The column at `index`, from 0.
    @inlinable
    public subscript<Value: SQLConvertible>(index: Int) -> Value {
        get throws(StorageError) { try statement.column(index) }
    }

    /// The first column called `name`, in any letter case.
    @inlinable
    public subscript<Value: SQLConvertible>(name: String) -> Value {
        get throws(StorageError) { try statement.column(statement.indexOfColumn(name)) }
    }
}
