package org.apache.flink.connector.clickhouse.core.codec.writer;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.connector.clickhouse.record.ValueOutput;
import org.jspecify.annotations.Nullable;

/**
 * The one grammar of dates and times in text, for text formats and for the String fields of objects. It takes the
 * spellings that leave nothing to guess, and leaves ranges and zones to the column. One thread uses it.
 */
public final class DateTimeText {
    /** How to read a date such as 01/02/2020. */
    public enum Order {
        UNKNOWN,
        DAY_FIRST,
        MONTH_FIRST
    }

    private static final String MALFORMED =
            "it is not a date or time of a form such as 2021-02-03 or 2021-02-03 04:05:06, with an optional offset";
    private static final String AMBIGUOUS = "the order of day and month is not known. Write the year first or, for a"
            + " text format, set date_time_input_format to best_effort (day first) or best_effort_us (month first)";
    private static final int NO_OFFSET = Integer.MIN_VALUE;
    private static final int MAX_OFFSET = ZoneOffset.MAX.getTotalSeconds();
    private static final int NANO_DIGITS = 9;
    private static final int SECONDS_DIGITS = 10;
    private static final List<String> MONTHS = lowerCase(Month.values());
    private static final List<String> WEEKDAYS = lowerCase(DayOfWeek.values());

    private final Order order;
    private byte[] text = new byte[0];
    private int at;
    private int end;
    // Each part is negative if it is missing.
    private int year;
    private int month;
    private int day;
    private int hour;
    private int minute;
    private int second;
    private int nano;
    private int offset;

    public DateTimeText(Order order) {
        this.order = order;
    }

    private static List<String> lowerCase(Enum<?>[] names) {
        return Arrays.stream(names)
                .map(name -> name.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toList());
    }

    /** Whether a number with so many digits before its point is Unix time: seconds, or their milli, micro or nano. */
    public static boolean isUnixTime(int digits) {
        return digits == SECONDS_DIGITS - 1 || digits == SECONDS_DIGITS || digits == 13 || digits == 16 || digits == 19;
    }

    /** Writes a date, a wall-clock time or a moment. Returns null, or else the rule that the text breaks. */
    public @Nullable String write(byte[] bytes, int from, int to, ValueOutput out) {
        over(bytes, from, to);
        int digits = digitsAhead();
        if (isUnixTime(digits)) {
            return writeUnixTime(digits, out);
        }
        boolean yearLast = date(digits);
        boolean hasTime = at < end;
        if ((year | month | day) < 0 || (hasTime && !time(digits > 4))) {
            return MALFORMED;
        } else if (yearLast && order == Order.UNKNOWN) {
            return AMBIGUOUS;
        } else if (month < 1
                || month > 12
                || day < 1
                || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
            return "there is no such day";
        }
        long epochDay = LocalDate.of(year, month, day).toEpochDay();
        long local = ((epochDay * 24 + hour) * 60 + minute) * 60 + second;
        if (!hasTime) {
            out.writeDate(epochDay);
        } else if (hour > 23 || minute > 59 || second > 59) {
            return "there is no such time of day";
        } else if (offset == NO_OFFSET) {
            out.writeLocalDateTime(local, nano);
        } else {
            out.writeOffsetDateTime(local - offset, nano, offset);
        }
        return null;
    }

    /** Like {@link #write}, for a time of day or a duration: hours and minutes, then perhaps seconds. */
    @Nullable
    String writeTime(byte[] bytes, int from, int to, ValueOutput out) {
        over(bytes, from, to);
        int sign = take('-') ? -1 : 1;
        if (!clock(3) || at < end) {
            return "it is not a time such as 09:30:00";
        } else if (minute > 59 || second > 59) {
            return "minutes and seconds end at 59";
        }
        out.writeTime(sign * (TimeUnit.SECONDS.toNanos((hour * 60L + minute) * 60 + second) + nano));
        return null;
    }

    private @Nullable String writeUnixTime(int digits, ValueOutput out) {
        long seconds = number(9, 9);
        seconds = digits < SECONDS_DIGITS ? seconds : seconds * 10 + number(1, 1);
        nano = digits > SECONDS_DIGITS || take('.') ? fraction() : 0;
        if (nano < 0 || at < end) {
            return MALFORMED;
        }
        out.writeInstant(seconds, nano);
        return null;
    }

    /** Takes a date that starts with so many digits, and tells whether its day and month could be the other way round. */
    private boolean date(int digits) {
        int separator = peek(digits);
        boolean separated = separator == '-' || separator == '/' || separator == '.';
        if (digits == 4 && separated) {
            year = number(4, 4);
            month = take(separator) ? number(1, 2) : -1;
            day = take(separator) ? number(1, 2) : -1;
        } else if (digits == 8 || digits == 14) {
            year = number(4, 4);
            month = number(2, 2);
            day = number(2, 2);
        } else if (separated && isDigit(peek(digits + 1))) {
            int first = number(1, 2);
            int other = take(separator) ? number(1, 2) : -1;
            day = order == Order.MONTH_FIRST ? other : first;
            month = order == Order.MONTH_FIRST ? first : other;
            year = take(separator) ? number(4, 4) : -1;
            return true;
        } else {
            dateInWords();
        }
        return false;
    }

    /** 3 Feb 2021 or February 3, 2021, perhaps after the day of the week. */
    private void dateInWords() {
        if (name(WEEKDAYS) > 0) {
            take(',');
            take(' ');
        }
        if (digitsAhead() > 0) {
            day = number(1, 2);
            month = take(' ') || take('-') ? name(MONTHS) : -1;
        } else {
            month = name(MONTHS);
            day = take(' ') ? number(1, 2) : -1;
        }
        take(',');
        year = take(' ') || take('-') ? number(4, 4) : -1;
    }

    /** Takes a name or its first three letters, and returns its place from 1; or -1. */
    private int name(List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            if (take(names.get(i)) || take(names.get(i).substring(0, 3))) {
                return i + 1;
            }
        }
        return -1;
    }

    /** Takes all that follows the date, and tells whether it was a time of day with perhaps a zone. */
    private boolean time(boolean compact) {
        offset = NO_OFFSET;
        boolean separated = take(' ') || take('T') || take('t');
        if (compact && digitsAhead() == 6) {
            hour = number(2, 2);
            minute = number(2, 2);
            second = number(2, 2);
            nano = take('.') ? fraction() : 0;
        } else if (!separated || !clock(2)) {
            return false;
        }
        return nano >= 0 && (at == end || (halfOfDay() && zone()));
    }

    private boolean clock(int hourDigits) {
        hour = number(1, hourDigits);
        minute = take(':') ? number(2, 2) : -1;
        boolean hasSeconds = take(':');
        second = hasSeconds ? number(2, 2) : 0;
        nano = hasSeconds && take('.') ? fraction() : 0;
        return (hour | minute | second | nano) >= 0;
    }

    /** Takes the digits of a part of a second, as nanoseconds. */
    private int fraction() {
        int start = at;
        int nanos = number(1, NANO_DIGITS) * (int) Decimals.tenTo(NANO_DIGITS - (at - start));
        at += digitsAhead();
        return nanos;
    }

    private boolean halfOfDay() {
        take(' ');
        boolean afternoon = take("pm");
        if (afternoon || take("am")) {
            if (hour < 1 || hour > 12) {
                return false;
            }
            hour = hour % 12 + (afternoon ? 12 : 0);
            take(' ');
        }
        return true;
    }

    private boolean zone() {
        if (take("z") || take("utc") || take("gmt")) {
            offset = 0;
        }
        int sign = take('-') ? -1 : take('+') ? 1 : 0;
        if (sign != 0) {
            int hours = number(2, 2);
            int minutes = take(':') || digitsAhead() > 0 ? number(2, 2) : 0;
            int seconds = take(':') ? number(2, 2) : 0;
            offset = sign * ((hours * 60 + minutes) * 60 + seconds);
            if ((hours | minutes | seconds) < 0 || minutes > 59 || seconds > 59 || Math.abs(offset) > MAX_OFFSET) {
                return false;
            }
        }
        // Java and Go name the zone after its offset, which already settles the moment.
        return at == end
                || (offset != NO_OFFSET && peek(0) == '[' && text[end - 1] == ']')
                || (offset == 0 && take(' ') && take("utc") && at == end);
    }

    private void over(byte[] bytes, int from, int to) {
        // Mostly the same array, and a store would cost a write barrier.
        if (text != bytes) {
            text = bytes;
        }
        at = from;
        end = to;
    }

    private int peek(int ahead) {
        return at + ahead < end ? text[at + ahead] : -1;
    }

    private boolean take(int c) {
        boolean found = at < end && text[at] == c;
        at += found ? 1 : 0;
        return found;
    }

    /** Takes a word, which is given in lower case, in any case. */
    private boolean take(String word) {
        for (int i = 0; i < word.length(); i++) {
            if ((peek(i) | ' ') != word.charAt(i)) {
                return false;
            }
        }
        at += word.length();
        return true;
    }

    private int digitsAhead() {
        int stop = at;
        while (stop < end && isDigit(text[stop])) {
            stop++;
        }
        return stop - at;
    }

    /** Takes a number of {@code min} to {@code max} digits; -1 if there are fewer. */
    private int number(int min, int max) {
        int count = 0;
        int value = 0;
        // With a constant for its limit, the compiler unrolls this loop.
        for (; count < max && isDigit(peek(count)); count++) {
            value = value * 10 + text[at + count] - '0';
        }
        at += count;
        return count < min ? -1 : value;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
