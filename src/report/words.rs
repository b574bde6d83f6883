//! The wording of mark sheets and feedback pages, in each language.

use serde::Serialize;
use whittle_checkers::compare::Hint;

use crate::grade::class::{Fate, Remark};
use crate::grade::sheet::Sheet;
use crate::grade::{Cell, Row, Standing};
use crate::problem::Lang;
use crate::units::{hundredths, some_of};
use crate::verdict::Verdict;

macro_rules! words {
    ($($key:ident: $en:literal, $vi:literal;)*) => {
        /// `{}` in a phrase stands for a name or a number.
        #[derive(Serialize)]
        pub struct Words { $(pub $key: &'static str,)* }
        const EN: Words = Words { $($key: $en,)* };
        const VI: Words = Words { $($key: $vi,)* };
    };
}

words! {
    decimal_mark: ".", ",";
    person: "person", "thí sinh";
    total: "total", "tổng điểm";
    file: "file", "tệp";
    test: "test", "test";
    solution: "solution", "bài làm";
    verdict: "verdict", "kết quả";
    score: "score", "điểm";
    cpu_ms: "cpu_ms", "thời gian (ms)";
    memory_kib: "memory_kib", "bộ nhớ (KiB)";
    time: "time", "thời gian";
    memory: "memory", "bộ nhớ";
    note: "note", "ghi chú";
    out_of: "out of", "tối đa";
    not_handed_in: "not handed in", "không nộp";
    unopened: "not opened", "không mở được";
    not_judged: "not judged", "chưa chấm được";
    marks: "Marks", "Bảng điểm";
    notes: "Notes", "Ghi chú";
    files: "Files chosen and left out", "Các tệp được chọn và bị bỏ qua";
    feedback: "Results", "Kết quả chấm bài";
    passed: "{} tests passed", "đúng {} test";
    each_test: "Each test", "Từng test";
    limits: "limits", "giới hạn";
    first_failure: "First failed test: {}", "Test sai đầu tiên: {}";
    smallest_failure: "A smaller input that fails in the same way", "Một test nhỏ hơn cũng sai như vậy";
    input: "Input", "Dữ liệu vào";
    expected: "Expected", "Đáp án";
    got: "Your output", "Kết quả của bạn";
    nothing: "(nothing)", "(không có gì)";
    stderr: "Error output", "Thông báo lỗi";
    compiler: "The compiler's message", "Thông báo của trình biên dịch";
    judge: "The judge's message", "Thông báo của trình chấm";
    transcript: "The conversation", "Nội dung tương tác";
    differs: "The first difference is on line {}.", "Chỗ khác đầu tiên ở dòng {}.";
    no_file: "No file for this task was found. Its name should be {}, with your language's extension.",
        "Không tìm thấy tệp bài làm của bài này. Hãy đặt tên tệp là {}, với phần mở rộng của ngôn ngữ bạn dùng.";
    no_fault: "This could not be judged, through no fault of yours. Ask your teacher.",
        "Bài chưa chấm được, không phải do lỗi của bạn. Hãy hỏi thầy cô.";

    accepted: "Accepted", "Đúng";
    wrong_answer: "Wrong answer", "Sai kết quả";
    time_limit: "Time limit exceeded", "Quá thời gian";
    memory_limit: "Memory limit exceeded", "Quá bộ nhớ";
    runtime_error: "Runtime error", "Lỗi khi chạy";
    output_limit: "Output limit exceeded", "In ra quá nhiều";
    compile_error: "Compile error", "Lỗi biên dịch";

    letter_case: "Only capital and small letters differ.", "Chỉ khác nhau ở chữ hoa, chữ thường.";
    spacing: "Only spaces or line breaks differ.", "Chỉ khác nhau ở dấu cách hoặc chỗ xuống dòng.";
    buried: "The right answer is there, among other text. Print nothing but the answer.",
        "Đáp án đúng có trong kết quả, nhưng lẫn với chữ khác. Chỉ in đáp án, không in lời nhắc.";
    wording: "The numbers are right, but the words around them differ.",
        "Các số đều đúng, nhưng phần chữ khác với đáp án.";
    rounding: "The numbers are very close. Check how many decimals the task asks for.",
        "Các số rất gần đáp án. Hãy xem đề yêu cầu in bao nhiêu chữ số thập phân.";

    taken: "graded for {}", "được chấm cho bài {}";
    best: "counts for {}, as the best of several files", "được tính cho bài {}, vì có điểm cao nhất";
    outdone: "left out, as another file for {} earns at least as much",
        "không tính, vì tệp khác của bài {} có điểm không thấp hơn";
    surplus: "not judged; another file for {} counts", "không được chấm; bài {} tính theo tệp khác";
    misnamed: "left out, as it is not named {}", "bỏ qua, vì không được đặt tên là {}";
    for_no_task: "left out, not chosen for any task", "bỏ qua, không được chọn cho bài nào";
    no_source: "left out, not source code", "bỏ qua, không phải mã nguồn";
    link: "left out, as links are not followed", "bỏ qua, vì là liên kết tới nơi khác";
    packed: "left out, as only zips are opened; unpack it", "bỏ qua, vì chỉ mở được tệp nén zip; hãy giải nén";
    unreadable: "left out: {}", "bỏ qua, vì không đọc được ({})";
}

pub fn fill(phrase: &str, value: impl std::fmt::Display) -> String {
    phrase.replace("{}", &value.to_string())
}

/// A verdict's code, with the share of the points that a failed test still earns.
pub fn cell(cell: &Cell) -> String {
    match cell.verdict != Verdict::Accepted && cell.mark.fraction > 0.0 {
        true => format!("{} {}%", cell.verdict, (cell.mark.fraction * 100.0).floor()),
        false => cell.verdict.to_string(),
    }
}

/// Why a row has no verdict.
pub fn status(row: &Row) -> String {
    EN.standing(row.standing())
}

impl Words {
    pub fn of(lang: Lang) -> &'static Self {
        match lang {
            Lang::En => &EN,
            Lang::Vi => &VI,
        }
    }

    /// For people to read; a spreadsheet takes the number itself.
    pub fn number(&self, mark: f64) -> String {
        match mark.is_finite() {
            true => hundredths(mark).to_string().replace('.', self.decimal_mark),
            false => "∞".into(),
        }
    }

    pub fn standing(&self, standing: Standing) -> String {
        match standing {
            Standing::Mark(mark) => self.number(mark),
            Standing::NotHandedIn => self.not_handed_in.into(),
            Standing::Unopened => self.unopened.into(),
            Standing::NotJudged => self.not_judged.into(),
        }
    }

    pub fn in_words(&self, verdict: Verdict) -> &'static str {
        match verdict {
            Verdict::Accepted => self.accepted,
            Verdict::WrongAnswer => self.wrong_answer,
            Verdict::TimeLimit => self.time_limit,
            Verdict::MemoryLimit => self.memory_limit,
            Verdict::RuntimeError => self.runtime_error,
            Verdict::OutputLimit => self.output_limit,
            Verdict::CompileError => self.compile_error,
        }
    }

    /// A comparer's hint, put for a pupil. `None` for any other.
    pub fn advice(&self, hint: &str) -> Option<&'static str> {
        let known = [
            (Hint::LetterCase, self.letter_case),
            (Hint::Spacing, self.spacing),
            (Hint::Buried, self.buried),
            (Hint::Wording, self.wording),
            (Hint::Rounding, self.rounding),
        ];
        let found = known.into_iter().find(|(it, _)| it.to_string() == hint);
        found.map(|(_, advice)| advice)
    }

    pub fn fate(&self, fate: &Fate) -> String {
        match fate {
            Fate::Taken(task) => fill(self.taken, task),
            Fate::Best(task) => fill(self.best, task),
            Fate::Outdone(task) => fill(self.outdone, task),
            Fate::Surplus(task) => fill(self.surplus, task),
            Fate::Misnamed(name) => fill(self.misnamed, name),
            Fate::ForNoTask => self.for_no_task.into(),
            Fate::NoSource => self.no_source.into(),
            Fate::Link => self.link.into(),
            Fate::Packed => self.packed.into(),
            Fate::Unreadable(reason) => fill(self.unreadable, reason),
        }
    }

    /// All that the teacher should know, each with the task or the person that it is about.
    pub fn notes_on<'a>(&self, sheet: &'a Sheet) -> Vec<(&'a str, String)> {
        let mut notes = Vec::new();
        for task in &sheet.tasks {
            let note = |trouble| (&*task.name, format!("{}: {trouble}", self.not_judged));
            notes.extend(task.trouble.as_ref().map(note));
        }
        for line in &sheet.lines {
            let works = sheet.tasks.iter().zip(&line.works);
            let troubles = works.filter_map(|(task, work)| {
                let trouble = work
                    .row
                    .trouble
                    .as_ref()
                    .filter(|_| task.trouble.is_none())?;
                Some(format!("{}: {}: {trouble}", task.name, self.not_judged))
            });
            let all = troubles.chain(self.remarks(&line.remarks));
            notes.extend(all.map(|note| (&*line.person, note)));
        }
        notes
    }

    /// A line for each fate, with the files that share it.
    pub fn remarks<'a>(&self, remarks: impl IntoIterator<Item = &'a Remark>) -> Vec<String> {
        let mut groups: Vec<(&Fate, Vec<&str>)> = Vec::new();
        for Remark { file, fate } in remarks {
            match groups.iter_mut().find(|(known, _)| *known == fate) {
                Some((_, files)) => files.push(file),
                None => groups.push((fate, vec![file])),
            }
        }
        let line = |(fate, files): (&Fate, Vec<&str>)| {
            format!("{}: {}", some_of(&files, ", "), self.fate(fate))
        };
        groups.into_iter().map(line).collect()
    }
}
