"""What a worksheet has drawn for the problem at a place, from 0, in each of its variants."""


def tables_of(worksheet, place):
    return [worksheet.series[place].data(number + 1) for number in range(worksheet.count)]


def problems_of(worksheet, place):
    return [worksheet.series[place].practice_problem(number + 1) for number in range(worksheet.count)]
