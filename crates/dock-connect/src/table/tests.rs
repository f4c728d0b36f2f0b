use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use super::*;
use crate::import::ProductColumn;

/// Each good row as `line: column=cell ...`, then each bad one.
fn read_mapped(bytes: &[u8], mappings: &[&str]) -> Result<Vec<String>, String> {
    let mappings: Vec<Mapping> = mappings.iter().map(|mapping| mapping.parse().unwrap()).collect();
    let mut rows = Vec::new();
    let reading = Table { bytes, mappings: &mappings, progress: &|_| () }.read(|row: &Row<ProductColumn>| {
        let mut shown = format!("{}:", row.line);
        for column in row.columns() {
            shown += &format!(" {}={}", <&str>::from(column), row.optional(column, cells::text)?.unwrap_or_default());
        }
        rows.push(shown);
        Ok(())
    });
    rows.extend(reading.map_err(|error| error.0)?.bad_rows.iter().map(BadRow::to_string));
    Ok(rows)
}

fn read(text: &str) -> Result<Vec<String>, String> {
    read_mapped(text.as_bytes(), &[])
}

#[test]
fn the_separator_is_the_one_that_yields_the_headers() {
    let file = "Hinnasto, tammikuu, 2027;;\r\n\r\nTuotenumero;NIMI;Hinta (€)\r\n;;\r\n007;Leipä, ruis, viipale;2,4\r\n";
    let expected = Ok(vec!["5: id=007 name=Leipä, ruis, viipale price=2,4".to_owned()]);
    assert_eq!(read(file), expected);
    assert_eq!(read(&file.replace(';', "\t").replace("\r\n", "\r")), expected);
    assert_eq!(read_mapped(&encoding_rs::WINDOWS_1252.encode(file).0, &[]), expected);
    assert_eq!(read(&file.replace('ä', "a\u{308}")), expected);
    let utf16: Vec<u8> = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_mapped(&utf16, &[]), expected);
}

#[test]
fn lines_are_counted_through_blank_rows_and_line_breaks_in_cells() {
    let rows = read("id,name\n\nA,\"two \"\"long\"\"\nlines\"\n\n\nid,name\nB,one").unwrap();
    assert_eq!(rows, ["3: id=A name=two \"long\" lines", "8: id=B name=one"]);
}

#[test]
fn a_row_whose_cells_may_have_shifted_is_bad() {
    let rows = read("id,price,traces\nA,2,4,\nB,2\nC,2,\n").unwrap();
    assert_eq!(rows[0], "4: id=C price=2 traces=");
    assert!(rows[1].starts_with("line 2: the row has 4 cells, but the header names 3"), "{rows:?}");
    assert!(rows[2].starts_with("line 3: the row has 2 cells"), "{rows:?}");
}

#[test]
fn a_stray_quote_does_not_swallow_rows() {
    for file in ["id,name\nA,\"Milk\nB,Butter\n", "id,name\nA,\"Milk\nB,\"Butter\n"] {
        assert!(read(file).unwrap_err().starts_with("A quote on line 2 is not closed"));
    }
}

#[test]
fn a_header_that_leaves_doubt_is_refused_until_it_is_mapped() {
    let file = b"Ref,Price,Hinta\nA,1,2\n";
    assert!(read_mapped(file, &[]).unwrap_err().contains("has no column for id"));
    assert!(read_mapped(file, &["Ref=id"]).unwrap_err().contains("names price twice"));
    assert!(read_mapped(file, &["Ref=id", "Cost=price"]).unwrap_err().contains("has no \"Cost\""));
    assert!(read_mapped(file, &["Ref=key"]).unwrap_err().contains("--map names \"key\""));
    assert_eq!(read_mapped(file, &["ref=id", "Hinta=price"]).unwrap(), ["2: id=A price=2"]);
    assert_eq!(read_mapped(file, &["Ref=id", "Hinta=ignore"]).unwrap(), ["2: id=A price=1"]);
}

#[test]
fn every_other_name_belongs_to_a_column() {
    use strum::VariantArray;
    for (name, others) in ProductColumn::OTHER_NAMES.lines().skip(1).filter_map(|line| line.split_once(':')) {
        assert!(ProductColumn::VARIANTS.iter().any(|column| <&str>::from(column) == name), "{name}");
        for other in others.split(',').filter(|_| name != "id") {
            assert_eq!(read(&format!("id,{other}\nA,1\n")).unwrap(), [format!("2: id=A {name}=1")]);
        }
    }
}

#[test]
fn a_workbook_reads_as_it_is_shown() {
    let format = |code| Format::new().set_num_format(code);
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Read me first").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write_row(2, 1, ["id", "gtin", "price", "name", "vat", "on_time_pct", "restock_on", "cutoff"]).unwrap();
    sheet.write_with_format(4, 1, 7, &format("000")).unwrap();
    sheet.write_row(4, 2, [6_408_430_000_258.0, 0.1 + 0.2]).unwrap();
    sheet.write_with_format(4, 5, 0.135, &format("0.0 %")).unwrap();
    sheet.write_with_format(4, 6, 0.97, &Format::new().set_num_format_index(9)).unwrap();
    sheet.write_with_format(4, 7, ExcelDateTime::from_ymd(2027, 2, 1).unwrap(), &format("m/d/yy")).unwrap();
    sheet.write_with_format(4, 8, ExcelDateTime::from_hms(14, 30, 0).unwrap(), &format("h:mm")).unwrap();
    assert_eq!(
        read_mapped(&workbook.save_to_buffer().unwrap(), &[]).unwrap(),
        [
            "5: id=007 gtin=6408430000258 price=0.3 name= vat=13.5% on_time_pct=97% restock_on=2027-02-01 cutoff=14:30:00"
        ]
    );

    workbook.add_worksheet().write_row(0, 0, ["id", "price"]).unwrap();
    assert!(read_mapped(&workbook.save_to_buffer().unwrap(), &[]).unwrap_err().contains("\"Sheet2\" and \"Sheet3\""));
}

#[test]
fn a_guarded_cell_reads_back_as_it_was() {
    for text in ["=1+1", "+358", "-5 %", "@home", "'=1", "=\"007\"", "'tis", "plain"] {
        let cell = formula::guarded(text);
        assert!(!cell.starts_with(['=', '+', '-', '@']));
        assert_eq!(formula::unguarded(&cell), text);
    }
}
