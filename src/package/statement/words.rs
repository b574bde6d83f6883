//! The words that are added to a statement.

use crate::testset::papers::additions;

pub struct Words {
    pub input: &'static str,
    pub output: &'static str,
    pub notes: &'static str,
    pub subtasks: &'static str,
    pub points: &'static str,
    pub unbounded: &'static str,
    pub nested: &'static str,
    pub includes: &'static str,
    pub sample_input: &'static str,
    pub sample_output: &'static str,
    pub time_limit: &'static str,
    pub memory_limit: &'static str,
    pub input_file: &'static str,
    pub output_file: &'static str,
    pub source: &'static str,
    pub examples: &'static str,
    pub contest: &'static str,
    pub problem: &'static str,
    pub overview: &'static str,
    pub title: &'static str,
    pub standard_input: &'static str,
    pub standard_output: &'static str,
    pub score: &'static str,
    pub page: &'static str,
    pub see_pdf: &'static str,
}

pub const ENGLISH: Words = Words {
    input: "Input",
    output: "Output",
    notes: "Notes",
    subtasks: "Subtasks",
    points: "points",
    unbounded: "no further bounds",
    nested: "Each subtask also holds the tests of those before it.",
    includes: "with the tests of",
    sample_input: additions::ENGLISH.sample_input,
    sample_output: additions::ENGLISH.sample_output,
    time_limit: additions::ENGLISH.time_limit,
    memory_limit: "Memory limit",
    input_file: "Input file",
    output_file: "Output file",
    source: additions::ENGLISH.source,
    examples: "Samples",
    contest: "Problems",
    problem: "Problem",
    overview: "Overview",
    title: "Title",
    standard_input: "standard input",
    standard_output: "standard output",
    score: "Points",
    page: "Page",
    see_pdf: additions::ENGLISH.see_pdf,
};

pub const VIETNAMESE: Words = Words {
    input: "Dữ liệu vào",
    output: "Kết quả",
    notes: "Ghi chú",
    subtasks: "Chấm điểm",
    points: "điểm",
    unbounded: "không có ràng buộc gì thêm",
    nested: "Mỗi subtask gồm cả các test của những subtask đứng trước.",
    includes: "gồm cả các test của",
    sample_input: additions::VIETNAMESE.sample_input,
    sample_output: additions::VIETNAMESE.sample_output,
    time_limit: additions::VIETNAMESE.time_limit,
    memory_limit: "Giới hạn bộ nhớ",
    input_file: "Tệp dữ liệu vào",
    output_file: "Tệp kết quả",
    source: additions::VIETNAMESE.source,
    examples: "Ví dụ",
    contest: "Đề thi",
    problem: "Bài",
    overview: "Tổng quan bài thi",
    title: "Tên bài",
    standard_input: "đầu vào chuẩn",
    standard_output: "đầu ra chuẩn",
    score: "Điểm",
    page: "Trang",
    see_pdf: additions::VIETNAMESE.see_pdf,
};

impl Words {
    /// English stands in for a language that has none.
    pub fn of(language: &str) -> &'static Self {
        match language {
            "vi" => &VIETNAMESE,
            _ => &ENGLISH,
        }
    }
}
