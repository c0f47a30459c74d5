/// What a connection needs to know of the schema to tell which tables a program opens.
struct SchemaMap {
    let version: Int
    /// The table that each table or index belongs to, by its root page.
    var tables: [Int: String] = [:]
    var virtualTables: Set<String> = []
}

extension Connection {
    /// The tables that the current transaction's queries depend on.
    ///
    /// The authorizer does not name a table that is only joined by `USING` or `NATURAL`, so each statement's program is
    /// searched once for the tables that it opens.
    func tablesRead() throws(StorageError) -> Set<String> {
        let statements: [TableAccess] = used
        let schema: SchemaMap = try currentSchema()
        var tables: Set<String> = []
        for statement in statements {
            if statement.explainedSchema != schema.version { try explain(statement, in: schema) }
            tables.formUnion(statement.reads)
        }
        return tables.isDisjoint(with: schema.virtualTables) ? tables : tables.union(authorizer.indirectReads)
    }

    private func currentSchema() throws(StorageError) -> SchemaMap {
        let version: Int = try integer("PRAGMA schema_version")
        if let schema, schema.version == version { return schema }
        var map: SchemaMap = SchemaMap(version: version)
        _ = try rows("SELECT rootpage, tbl_name FROM sqlite_master WHERE type IN ('table', 'index')") {
            row throws(StorageError) in
            let (page, name): (Int, String) = (try row.column(0), try row.column(1))
            if page == 0 { map.virtualTables.insert(name.lowercased()) } else { map.tables[page] = name.lowercased() }
        }
        schema = map
        return map
    }

    private func explain(_ access: TableAccess, in schema: SchemaMap) throws(StorageError) {
        // A statement that is itself an EXPLAIN opens nothing.
        guard !access.text.drop(while: \.isWhitespace).lowercased().hasPrefix("explain"),
            let program = try compile("EXPLAIN \(access.text)")
        else { return }
        var virtualTables: Set<String?> = []
        while try program.step() {
            let (opcode, page): (String, Int) = (try program.column(1), try program.column(3))
            if opcode == "VOpen" { virtualTables.insert(try program.column(5)) }
            if opcode == "OpenRead" || opcode == "ReopenIdx", let table = schema.tables[page] {
                access.reads.insert(table)
            }
        }
        // The program has only the addresses of virtual tables. If some have not been named, they could be any.
        if virtualTables.count > access.reads.intersection(schema.virtualTables).count {
            access.reads.formUnion(schema.virtualTables)
        }
        access.explainedSchema = schema.version
    }
}
